package io.bloomline.offheap.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether any process has a file mapped for writing, by record locks far past its end, which the operating system
 * drops when a process dies. Each writing process holds one byte of a range exclusively. A shared lock on the whole
 * range therefore proves that there is no writer, keeps new ones out, and needs only the right to read.
 */
final class WriterLocks {
    private static final long WRITERS_AT = 1L << 62;
    private static final long WRITERS_LENGTH = 1L << 32;

    /** Held exclusively while the file is replaced, so that a second replacer cannot act on a stale check. */
    private static final long REPLACER_AT = WRITERS_AT - 2;

    private static final long RETRY_NANOS = 1_000_000;

    private final SharedFile file;
    private int writers;
    private @Nullable FileLock ownByte;

    WriterLocks(SharedFile file) {
        this.file = file;
    }

    /** Counts a writer in. Waits while another process seals or replaces the file. */
    synchronized void join() throws IOException {
        while (ownByte == null) {
            ownByte = lockOrPause(WRITERS_AT + ThreadLocalRandom.current().nextLong(WRITERS_LENGTH));
        }
        writers++;
    }

    /** Counts a writer out. Each process lets go before it looks for others, so one of the last always finds none. */
    synchronized void leave() throws IOException {
        if (--writers == 0) {
            FileLock released = Objects.requireNonNull(ownByte);
            ownByte = null;
            released.release();
        }
    }

    /** Runs the work with writers shut out, or returns false if there is one. */
    synchronized boolean ifNoWriters(FileWork<?> work) throws IOException {
        FileLock range = writers > 0 ? null : tryLock(file.readable(), WRITERS_AT, WRITERS_LENGTH, true);
        if (range == null) {
            return false;
        }
        try (range) {
            work.run();
            return true;
        }
    }

    /** As {@link #ifNoWriters}, and one replacer at a time among those who may write the file. */
    synchronized boolean replaceIfNoWriters(FileWork<?> work) throws IOException {
        FileLock turn = null;
        while (turn == null && file.isWritable()) {
            turn = lockOrPause(REPLACER_AT);
        }
        try {
            return ifNoWriters(work);
        } finally {
            if (turn != null) {
                turn.release();
            }
        }
    }

    private @Nullable FileLock lockOrPause(long position) throws IOException {
        FileLock lock = tryLock(file.writable(), position, 1, false);
        if (lock == null) {
            LockSupport.parkNanos(RETRY_NANOS);
        }
        return lock;
    }

    private static @Nullable FileLock tryLock(FileChannel channel, long position, long length, boolean shared)
            throws IOException {
        try {
            return channel.tryLock(position, length, shared);
        } catch (OverlappingFileLockException e) {
            // A copy of this library under another class loader holds it.
            return null;
        }
    }
}
