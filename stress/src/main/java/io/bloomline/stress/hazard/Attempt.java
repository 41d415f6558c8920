package io.bloomline.stress.hazard;

import io.bloomline.stress.contract.Target;

/** One thread's add to a filter that takes only one writer. */
final class Attempt {
    enum Fate {
        REFUSED,
        KEPT,
        LOST
    }

    private final Target filter;
    private final long key;
    private boolean accepted;

    Attempt(Target filter, long key) {
        this.filter = filter;
        this.key = key;
    }

    /** Returns false if another thread is the writer. */
    boolean add() {
        try {
            filter.add(key);
            accepted = true;
        } catch (IllegalStateException e) {
            accepted = false;
        }
        return accepted;
    }

    Fate fate() {
        if (!accepted) {
            return Fate.REFUSED;
        }
        return filter.mightContain(key) ? Fate.KEPT : Fate.LOST;
    }
}
