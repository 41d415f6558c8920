package io.bloomline.offheap;

import io.bloomline.offheap.chain.Chain;
import org.agrona.collections.LongArrayList;

/**
 * The keys that a window took while its {@link EventClock} doubted a gap in time. They were stamped with the time before
 * the gap, so the leap would expire them at once. This adds them again at the new time.
 */
final class KeysBeforeLeap {
    private static final long NONE = Long.MIN_VALUE;

    private final EventClock clock;
    private final Chain chain;
    private final boolean renews;
    private final LongArrayList hashes = new LongArrayList();

    /** The time that the keys were last stamped with, or NONE if there are none. */
    private volatile long heldSince = NONE;

    KeysBeforeLeap(EventClock clock, Chain chain, boolean renews) {
        this.clock = clock;
        this.chain = chain;
        this.renews = renews;
    }

    /** If so, adds must go through {@link #add}. */
    boolean isInvolved() {
        return clock.mayLeap() || heldSince != NONE;
    }

    /** The clock's time, except that lookups stay before a leap until an add has carried the keys across it. */
    long time() {
        long time = clock.time();
        long held = heldSince;
        return held == NONE ? time : held;
    }

    synchronized boolean add(long hash) {
        // In this order, so that a leap in between cannot go unnoticed.
        boolean mayLeap = clock.mayLeap();
        long time = clock.time();
        if (heldSince != NONE && time != heldSince) {
            for (int i = 0; i < hashes.size(); i++) {
                chain.renew(hashes.getLong(i), time);
            }
        }
        if (!mayLeap) {
            hashes.clear();
        }
        heldSince = mayLeap ? time : NONE;
        boolean won = chain.add(hash, time);
        if (mayLeap && (won || renews)) {
            hashes.addLong(hash);
        }
        return won;
    }

    synchronized void clear() {
        hashes.clear();
        heldSince = NONE;
    }
}
