package io.bloomline.offheap.chain;

import static io.bloomline.offheap.chain.Generation.NEVER;

/*
 * A reading is late if it is more than a slice behind the head's last add. Either the reading is wrong, or that add's
 * time was, and one reading cannot tell which. So a late add goes into the head as usual, and no stamp is lowered.
 *
 * A run of late adds is a lag, which ends when other adds show that the later time is real. During a lag a generation
 * has two ages: callers on the later time go by its stamp, and late callers go by the late readings alone. Once the lag
 * has lasted a whole window, every key from before it has had its time, and the chain rewinds its stamps.
 *
 * Adds update these fields without a lock. A lost update only starts or ends a lag one add sooner or later.
 */

/** Notices that a window's clock has gone back and stays there. */
final class ClockLag {
    /** So many late adds in a row are no longer a few events out of order. */
    private static final int ADDS_TO_BELIEVE = 16;

    private final long window;
    private final long slice;

    // The last two different readings of any adds.
    private volatile long lastReading = NEVER;
    private volatile long readingBefore = NEVER;

    /** Whether an add that was not late has come since the last late one. */
    private volatile boolean interrupted;

    /** The late adds of this lag, counted up to {@link #ADDS_TO_BELIEVE}. */
    private volatile int lateAdds;

    private volatile long highestLate = NEVER;

    /** The late reading at which the lag was first believed, or NEVER until then. */
    private volatile long since = NEVER;

    /** When the head began to take adds, by the late readings. */
    private volatile long sliceStart = NEVER;

    ClockLag(Schedule schedule) {
        window = schedule.windowMillis();
        slice = schedule.sliceMillis();
    }

    boolean isLate(long clock, Generation head) {
        return head.lastAdd() - clock > slice;
    }

    /** Whether the latest adds were late. */
    boolean isActive() {
        return lateAdds != 0;
    }

    void begin(long clock) {
        highestLate = clock;
        sliceStart = clock;
        since = clock;
        lateAdds = ADDS_TO_BELIEVE;
    }

    void end() {
        since = NEVER;
        lateAdds = 0;
    }

    /** Takes an add's reading, before the add stamps the head. */
    void note(long clock, Generation head) {
        if (lastReading != clock) {
            readingBefore = lastReading;
            lastReading = clock;
        }
        if (isLate(clock, head)) {
            noteLate(clock, head);
        } else if (isActive()) {
            // A wrong time may recur. It is real only if it comes twice in a row, or moves on as time does.
            boolean real = interrupted || head.hasRunningTime() && clock > head.lastAdd();
            interrupted = true;
            if (real) {
                end();
            }
        }
    }

    /** The latest time that the adds before a rotation have shown to be real. */
    long vouchedFor(Generation head) {
        long previous = lastReading == NEVER ? head.lastAdd() : Math.min(undisputed(lastReading), head.lastAdd());
        return head.hasRunningTime() ? Math.max(previous, head.openedAt()) : previous;
    }

    /** The lower of the last two different readings. */
    long lowerOfLastTwo() {
        return Math.min(readingBefore, lastReading);
    }

    /** The given reading, unless late adds have put it in doubt. */
    long undisputed(long clock) {
        return isActive() ? Math.min(clock, highestLate) : clock;
    }

    private void noteLate(long clock, Generation head) {
        if (interrupted) {
            interrupted = false;
        }
        if (!isActive() || highestLate - clock > window) {
            end();
            highestLate = clock;
        } else if (clock > highestLate) {
            highestLate = clock;
        }
        int adds = lateAdds;
        if (adds < ADDS_TO_BELIEVE) {
            lateAdds = ++adds;
        }
        if (since == NEVER && (adds == ADDS_TO_BELIEVE || undoesJump(clock, head))) {
            sliceStart = highestLate;
            since = highestLate;
        }
    }

    /** Whether the head's time rests on one reading, and the clock is back where it was before that. */
    private boolean undoesJump(long clock, Generation head) {
        return head.timeBeforeJump != NEVER
                && head.lastAdd() == head.openedAt()
                && head.timeBeforeJump - clock <= slice;
    }

    /** How long the head has taken adds, as this clock sees it. */
    long headAge(long clock, Generation head) {
        if (!isLate(clock, head)) {
            return clock - head.openedAt();
        }
        return since == NEVER ? 0 : clock - sliceStart;
    }

    void startSlice(long clock) {
        sliceStart = clock;
    }

    boolean hasOutlastedWindow(long clock) {
        long start = since;
        return start != NEVER && lateAdds == ADDS_TO_BELIEVE && clock - start > window;
    }

    /** The time of a generation's last add, as a late caller sees it. */
    long lateStampOf(Generation generation) {
        long start = since;
        long stamp = generation.lastAdd();
        return start == NEVER ? stamp : Math.min(stamp, Math.max(start, generation.lastLateAdd()));
    }
}
