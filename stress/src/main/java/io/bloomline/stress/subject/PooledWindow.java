package io.bloomline.stress.subject;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.WindowedBloomFilter;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A windowed filter that serves one trial after another, each long after the last has expired. Its stores therefore
 * hold the last trial's bits for the very same keys, and any that escape the clearing change an answer.
 */
final class PooledWindow extends RealTarget {
    private static final long BETWEEN_TRIALS = 10 * EventTime.WINDOW;

    /** A JVM runs one subject, so all of these have one spec. */
    private static final Queue<PooledWindow> IDLE = new ConcurrentLinkedQueue<>();

    private final AtomicLong trialStart;

    private PooledWindow(FilterSpec spec, AtomicLong trialStart) {
        super(WindowedBloomFilter.allocate(
                spec, Duration.ofMillis(EventTime.WINDOW), () -> trialStart.get() + EventTime.now()));
        this.trialStart = trialStart;
    }

    static Target take(FilterSpec spec) {
        PooledWindow idle = IDLE.poll();
        return idle != null ? idle : new PooledWindow(spec, new AtomicLong());
    }

    @Override
    public void release() {
        trialStart.addAndGet(BETWEEN_TRIALS);
        IDLE.add(this);
    }
}
