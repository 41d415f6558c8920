package io.bloomline.offheap.memory;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Keeps closed filters from piling up in a process that seldom collects, as the JDK does for direct buffers. */
public final class Reclaimer {
    /** Large enough that programs with small filters never see a collection from here. */
    private static final long PILE_BYTES = 512L << 20;

    private static final long POLL_NANOS = 1_000_000;

    /** Freeing takes the operating system up to a tenth of a second a gigabyte. */
    private static final int MAX_POLLS = 3000;

    /** Time for the cleaner to reach filters that were dropped without a close, and so were never counted. */
    private static final int POLLS_FOR_UNCLOSED = 300;

    private static final AtomicLong ABANDONED_BYTES = new AtomicLong();

    private Reclaimer() {}

    static void abandoned(long bytes) {
        ABANDONED_BYTES.addAndGet(bytes);
    }

    static void freed(long abandonedBytes) {
        ABANDONED_BYTES.addAndGet(-abandonedBytes);
    }

    /** Asks for a collection if closed filters have added up. Only calls that create or open a filter come here. */
    public static void collectPile() {
        if (ABANDONED_BYTES.get() >= PILE_BYTES && collect()) {
            for (int poll = 0; poll < MAX_POLLS && ABANDONED_BYTES.get() >= PILE_BYTES / 2; poll++) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    static void makeRoomFor(long bytes) {
        collectPile();
        retryAfterCollecting(() -> Machine.require(bytes));
    }

    /** Runs a check of free space. If it fails, unreachable filters get a moment to give theirs back. */
    public static <E extends Exception> void retryAfterCollecting(SpaceCheck<E> check) throws E {
        for (int poll = 0; ; poll++) {
            try {
                check.run();
                return;
            } catch (Exception e) {
                if (poll == POLLS_FOR_UNCLOSED || poll == 0 && !collect()) {
                    throw e;
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    /** Returns false if the JVM ignored the request, so that waiting would be in vain. */
    private static boolean collect() {
        WeakReference<Object> canary = new WeakReference<>(new Object());
        System.gc();
        return canary.refersTo(null);
    }

    /** Throws if there is too little. */
    public interface SpaceCheck<E extends Exception> {
        void run() throws E;
    }
}
