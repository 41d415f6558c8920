package io.bloomline.bench.library;

import java.time.Duration;
import org.agrona.concurrent.EpochClock;

/** The time of every window. The benchmark moves it with the adds, so that fast and slow windows hold as many keys. */
final class TrafficClock implements EpochClock {
    static final Duration WINDOW = Duration.ofHours(1);

    private volatile long millis;

    @Override
    public long time() {
        return millis;
    }

    /** Called by one thread at a time. */
    void pass(double windows) {
        millis = millis + (long) (windows * WINDOW.toMillis());
    }
}
