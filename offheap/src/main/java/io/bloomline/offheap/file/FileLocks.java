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
 * Record locks far past a file's end, which the operating system drops when a process dies. Each writing process holds
 * one byte of a range exclusively. A shared lock on the whole range therefore shows that there is no writer, keeps new
 * ones out, and needs only the right to read. docs/format.md lists the positions, which all releases must agree on.
 */
final class FileLocks {
    private static final long WRITERS_AT = 1L << 62;
    private static final long WRITERS_LENGTH = 1L << 32;

    /** Held exclusively by whoever seals or replaces the file, so that the next cannot act on a stale check. */
    private static final long TURN_AT = WRITERS_AT - 2;

    /** Held exclusively while a temporary file is being written. */
    private static final long DRAFT_AT = WRITERS_AT - 4;

    /** Held for an instant, shared, to compare two channels. */
    private static final long PROBE_AT = WRITERS_AT - 6;

    /** The start of a range as long as the writers', which only a lock on the whole file covers for long. */
    private static final long UNUSED_AT = WRITERS_AT + 2 * WRITERS_LENGTH;

    private static final long RETRY_NANOS = 1_000_000;

    private final SharedFile file;
    private int writers;
    private @Nullable FileLock ownByte;

    FileLocks(SharedFile file) {
        this.file = file;
    }

    /** Counts a writer in. Waits while another process seals or replaces the file. */
    synchronized void join() throws IOException {
        renew();
        writers++;
    }

    /** Takes the writer's lock afresh, in case this process has dropped it unawares. Waits as {@link #join} does. */
    synchronized void renew() throws IOException {
        FileLock fresh;
        while ((fresh = tryLockAnyByte(WRITERS_AT)) == null) {
            pause();
        }
        FileLock stale = ownByte;
        ownByte = fresh;
        if (stale != null) {
            stale.release();
        }
    }

    /** Counts a writer out. Each process lets go before it looks for others, so one of the last always finds none. */
    synchronized void leave() throws IOException {
        if (--writers == 0) {
            FileLock released = Objects.requireNonNull(ownByte);
            ownByte = null;
            released.release();
        }
    }

    boolean hasWriter() throws IOException {
        return !ifNoWriters(() -> true);
    }

    /** Runs the work with writers shut out and returns its result, or returns false if there is a writer. */
    synchronized boolean ifNoWriters(FileWork<Boolean> work) throws IOException {
        try (FileLock range = writers > 0 ? null : tryLock(file.readable(), WRITERS_AT, WRITERS_LENGTH, true)) {
            return range != null && work.run();
        }
    }

    /** Runs the work in turn with others who may write the file, or returns false if a writer shows first. */
    synchronized boolean inTurn(FileWork<Boolean> work) throws IOException {
        while (!hasWriter()) {
            if (!file.isWritable()) {
                return work.run();
            }
            try (FileLock turn = tryLock(file.writable(), TURN_AT, 1, false)) {
                if (turn != null) {
                    return work.run();
                }
            }
            pause();
        }
        return false;
    }

    /** Returns null if the temporary file is in use. Its author locks it exclusively, and a sweeper shared. */
    @Nullable
    FileLock tryLockDraft(boolean asAuthor) throws IOException {
        return tryLock(asAuthor ? file.writable() : file.readable(), DRAFT_AT, 1, !asAuthor);
    }

    /** Whether two channels are surely of different files: a JVM refuses overlapping locks on one. */
    static boolean areDistinct(FileChannel first, FileChannel second) {
        try (FileLock held = first.tryLock(PROBE_AT, 1, true);
                FileLock heldToo = second.tryLock(PROBE_AT, 1, true)) {
            return held != null && heldToo != null;
        } catch (OverlappingFileLockException | IOException e) {
            // A file system with no locks cannot tell, and must still be readable.
            return false;
        }
    }

    /** Waits for a lock of this library's. Another program's could be held for ever, even by the calling thread. */
    private void pause() throws IOException {
        for (int attempt = 0; attempt < 2; attempt++) {
            try (FileLock free = tryLockAnyByte(UNUSED_AT)) {
                if (free != null) {
                    LockSupport.parkNanos(RETRY_NANOS);
                    return;
                }
            }
        }
        throw new IOException("other code holds a lock on the whole of the filter's file");
    }

    private @Nullable FileLock tryLockAnyByte(long start) throws IOException {
        return tryLock(file.writable(), start + ThreadLocalRandom.current().nextLong(WRITERS_LENGTH), 1, false);
    }

    private static @Nullable FileLock tryLock(FileChannel channel, long position, long length, boolean shared)
            throws IOException {
        try {
            return channel.tryLock(position, length, shared);
        } catch (OverlappingFileLockException e) {
            // Held elsewhere in this JVM, perhaps by a copy of this library under another class loader.
            return null;
        }
    }
}
