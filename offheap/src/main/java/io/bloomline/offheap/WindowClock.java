package io.bloomline.offheap;

import io.bloomline.offheap.chain.Generation;
import java.time.Duration;
import java.time.Instant;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.SystemEpochClock;
import org.jspecify.annotations.Nullable;

/** Reads a window's clock, and fits a clock to a window that comes from a file. */
final class WindowClock {
    /** 73 million years, or 73 in nanoseconds: beyond this, differences between times could overflow. */
    private static final long MAX_TIME = -Generation.NEVER / 2;

    /** A file does not record its clock. But a service is seldom down this long, and event time is often further off. */
    private static final Duration LONGEST_OUTAGE = Duration.ofDays(180);

    private WindowClock() {}

    static boolean isTime(long millis) {
        return millis <= MAX_TIME && millis >= -MAX_TIME;
    }

    static boolean isSystem(EpochClock clock) {
        return clock instanceof SystemEpochClock;
    }

    static long read(EpochClock clock) {
        long time = clock.time();
        if (!isTime(time)) {
            throw new IllegalStateException("the clock reads " + time + ", which is no time in milliseconds");
        }
        return time;
    }

    /** The given clock or, if there is none, the system clock. That is refused for a window that was not on it. */
    static EpochClock forStored(@Nullable EpochClock given, long lastAdd, long windowMillis)
            throws FilterFormatException {
        if (given != null) {
            return given;
        }
        if (lastAdd != Generation.NEVER
                && System.currentTimeMillis() - lastAdd > windowMillis + LONGEST_OUTAGE.toMillis()) {
            throw new FilterFormatException("the window's last add was at " + Instant.ofEpochMilli(lastAdd)
                    + ", so it was not on present time, and the system clock would expire all of its keys: pass the"
                    + " clock that it was on, or SystemEpochClock.INSTANCE to open it all the same");
        }
        return SystemEpochClock.INSTANCE;
    }
}
