package io.bloomline.stress.subject;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.WindowedBloomFilter;
import io.bloomline.stress.contract.EventTime;
import io.bloomline.stress.contract.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.agrona.IoUtil;
import org.agrona.concurrent.EpochClock;

/**
 * A windowed filter that serves one trial after another, each long after the last has expired. Its arrays therefore
 * hold the last trial's bits for the very same keys, and any that escape the clearing change an answer.
 */
final class PooledWindow extends RealTarget {
    private static final long BETWEEN_TRIALS = 10 * EventTime.WINDOW;

    /** A JVM runs one subject, so all of these are alike. */
    private static final Queue<PooledWindow> IDLE = new ConcurrentLinkedQueue<>();

    private final TrialClock clock;

    private PooledWindow(MembershipFilter filter, MembershipQuery reader, TrialClock clock) {
        super(filter, reader);
        this.clock = clock;
    }

    /** A window in private memory. */
    static Target take(FilterSpec spec, boolean renews) {
        return take(clock -> {
            MembershipFilter filter = builder(spec, clock).renewOnRepeat(renews).allocate();
            return new PooledWindow(filter, filter, clock);
        });
    }

    /** A mapped window whose lookups go through a read-only open, as another process's would. */
    static Target takeMapped(FilterSpec spec) {
        return take(clock -> {
            try {
                Path folder = Files.createTempDirectory("bloomline-stress");
                Path file = folder.resolve("window.bloom");
                MembershipFilter filter = builder(spec, clock).openOrCreate(file);
                MembershipQuery reader = WindowedBloomFilter.openReadOnly(file, clock);
                // Both keep the file open until the JVM ends.
                IoUtil.delete(folder.toFile(), false);
                return new PooledWindow(filter, reader, clock);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Target take(Function<TrialClock, PooledWindow> factory) {
        PooledWindow idle = IDLE.poll();
        return idle != null ? idle : factory.apply(new TrialClock(new AtomicLong()));
    }

    private static WindowedBloomFilter.Builder builder(FilterSpec spec, EpochClock clock) {
        return WindowedBloomFilter.builder(spec, Duration.ofMillis(EventTime.WINDOW))
                .clock(clock);
    }

    @Override
    public void release() {
        clock.trialStart().addAndGet(BETWEEN_TRIALS);
        IDLE.add(this);
    }

    private record TrialClock(AtomicLong trialStart) implements EpochClock {
        @Override
        public long time() {
            return trialStart.get() + EventTime.now();
        }
    }
}
