package io.bloomline.stress.twin;

import io.bloomline.stress.subject.Target;

/** Counters that share one word, which is updated with a plain store. */
public final class BrokenCounters implements Target {
    private static final int COUNTER_BITS = 4;
    private static final long COUNTER_MASK = 15;

    private volatile long word;

    @Override
    public boolean add(long key) {
        return !step(key, 1);
    }

    @Override
    public boolean remove(long key) {
        return mightContain(key) && step(key, -1);
    }

    @Override
    public boolean mightContain(long key) {
        return holds(word, key);
    }

    private boolean step(long key, long delta) {
        long seen = word;
        Stall.perhaps();
        word = seen + (delta << key * COUNTER_BITS);
        return holds(seen, key);
    }

    private static boolean holds(long counters, long key) {
        return (counters >>> key * COUNTER_BITS & COUNTER_MASK) != 0;
    }
}
