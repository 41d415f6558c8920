package io.bloomline.offheap.sharing;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Shows that a file has a live writer. Each writer locks a random byte of a range, so a shared lock on the whole range
 * proves that there is none, and keeps new ones out. The operating system drops the locks of a process that dies.
 *
 * <p>There are two such ranges, because each has a gap. The one in the lock file is unknown to those who come by a hard
 * link or a bind mount, and to release 1.0. The one in the filter's own file is dropped when the application closes any
 * descriptor of that file, as {@code Files.copy} does. docs/format.md has the positions, which releases must agree on.
 */
final class WriterLock {
    private static final long RANGE_LENGTH = 1L << 32;
    private static final long RANGE_IN_FILTER = 1L << 62;

    /** Held while opening, which puts writers that do not share a lock file in order. */
    private static final long OPENING_AT = RANGE_IN_FILTER - 2;

    /** The library locks nothing here, so only a lock on the whole file covers it. */
    private static final long UNUSED_AT = RANGE_IN_FILTER + 2 * RANGE_LENGTH;

    private final Locks locks;
    private final FileChannel filter;
    private final long rangeInLockFile;
    private @Nullable Closeable held;

    WriterLock(Locks locks, FileChannel filter, Object inode) {
        this.locks = locks;
        this.filter = filter;
        // By inode, so that the writer of a file that has been moved away does not count for the next at that path.
        rangeInLockFile = (1 + (inode.hashCode() & 0x3FFF_FFFFL)) * RANGE_LENGTH;
    }

    @Nullable
    Closeable tryBeginOpening() throws IOException {
        Closeable opening = tryLockFilter(OPENING_AT, 1, false);
        if (opening == null) {
            try (Closeable unused = tryLockFilter(UNUSED_AT + anyByte(), 1, false)) {
                if (unused == null) {
                    throw new IOException("other code holds a lock on the whole of the filter's file");
                }
            }
        }
        return opening;
    }

    /** Keeps writers out until the result is closed, or returns null if there is one. Call during a turn. */
    @Nullable
    Closeable tryExcludeWriters() throws IOException {
        return tryLockBoth(0, RANGE_LENGTH, true);
    }

    /** Takes the lock, or takes it afresh in case it was dropped. Returns false while writers are kept out. */
    synchronized boolean tryHold() throws IOException {
        Closeable fresh = tryLockBoth(anyByte(), 1, false);
        if (fresh != null) {
            release();
            held = fresh;
        }
        return fresh != null;
    }

    synchronized void renew() throws IOException {
        if (held != null) {
            tryHold();
        }
    }

    synchronized void release() throws IOException {
        Closeable stale = held;
        held = null;
        if (stale != null) {
            stale.close();
        }
    }

    private @Nullable Closeable tryLockBoth(long offset, long length, boolean shared) throws IOException {
        return Locks.both(
                tryLockFilter(RANGE_IN_FILTER + offset, length, shared),
                () -> Locks.ifPossible(() -> LockFile.tryLock(locks.file, rangeInLockFile + offset, length, shared)));
    }

    private @Nullable Closeable tryLockFilter(long position, long length, boolean shared) throws IOException {
        FileLock lock = Locks.tryLock(filter, position, length, shared);
        return lock == null ? null : lock::release;
    }

    private static long anyByte() {
        return ThreadLocalRandom.current().nextLong(RANGE_LENGTH);
    }
}
