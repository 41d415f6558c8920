package io.bloomline.offheap.sharing;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The lock file of a path, and the turn in it that lets one save, open or close at a time work on that path. */
final class Locks {
    static final String PREFIX = ".bloomline-";
    static final long FOR_EVER = Long.MAX_VALUE;

    private static final long TURN_AT = 0;

    /** Held by the save that is next, so that a thread which saves in a loop cannot starve the others. */
    private static final long NEXT_AT = 2;

    /** A pause is this share of the wait so far: a short wait ends promptly, and a standby costs next to nothing. */
    private static final int PAUSE_DIVISOR = 16;

    private static final long MAX_PAUSE_NANOS = 20_000_000;

    private static final long DENIAL_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Stands for the file's name, which may be too long to extend. */
    final String id;

    final Path file;

    Locks(Path directory, String id) {
        this.id = id;
        file = directory.resolve(PREFIX + id + ".lock");
    }

    static Locks of(Path realPath) throws FileSystemException {
        if (!realPath.getFileSystem().equals(FileSystems.getDefault())) {
            throw new FileSystemException(
                    realPath.toString(), null, "saving and writing need the default file system: use writeTo");
        }
        // A URI spells the name's bytes alike in every locale.
        String uri = realPath.toUri().toASCIIString();
        String name = uri.substring(uri.lastIndexOf('/') + 1);
        CRC32C crc = new CRC32C();
        crc.update(name.getBytes(StandardCharsets.US_ASCII));
        String id = HexFormat.of().toHexDigits(crc.getValue() << 32 | Integer.toUnsignedLong(name.hashCode()));
        return new Locks(Objects.requireNonNull(realPath.getParent()), id);
    }

    @Nullable
    Closeable tryTurn() throws IOException {
        return LockFile.tryLock(file, TURN_AT, 1, false);
    }

    @SuppressWarnings("try")
    Closeable awaitTurn(Path target) throws IOException {
        long start = System.nanoTime();
        Attempt<Closeable> queueUp = () -> {
            try {
                return LockFile.tryLock(file, NEXT_AT, 1, false);
            } catch (AccessDeniedException e) {
                // A new lock file is closed to other users until its creator has changed its mode.
                if (System.nanoTime() - start < DENIAL_PATIENCE_NANOS) {
                    return null;
                }
                throw e;
            }
        };
        try (Closeable next = await(target, FOR_EVER, queueUp)) {
            return Objects.requireNonNull(await(target, FOR_EVER, this::tryTurn));
        }
    }

    /** Grants the lock where there can be no lock file, as on a full disk. For writers, who have other locks too. */
    static @Nullable Closeable ifPossible(Attempt<Closeable> lock) throws IOException {
        try {
            return lock.run();
        } catch (FileSystemException e) {
            return () -> {};
        }
    }

    /** Repeats the attempt until it gives a result, or returns null when the time is up. An interrupt ends the wait. */
    static <T> @Nullable T await(Path target, long timeoutNanos, Attempt<T> attempt) throws IOException {
        long start = System.nanoTime();
        T result;
        while ((result = attempt.run()) == null && System.nanoTime() - start < timeoutNanos) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("interrupted while waiting for another user of " + target);
            }
            LockSupport.parkNanos(Math.min((System.nanoTime() - start) / PAUSE_DIVISOR, MAX_PAUSE_NANOS));
        }
        return result;
    }

    /** Holds the first and the attempt's result as one. If either is null or the attempt throws, it holds neither. */
    static @Nullable Closeable both(@Nullable Closeable first, Attempt<Closeable> attempt) throws IOException {
        if (first == null) {
            return null;
        }
        Closeable second = null;
        try {
            second = attempt.run();
        } finally {
            if (second == null) {
                first.close();
            }
        }
        Closeable last = second;
        return last == null
                ? null
                : () -> {
                    try (first) {
                        last.close();
                    }
                };
    }

    /** Returns null if the range is taken, by another process or within this JVM. */
    static @Nullable FileLock tryLock(FileChannel channel, long position, long length, boolean shared)
            throws IOException {
        try {
            return channel.tryLock(position, length, shared);
        } catch (OverlappingFileLockException e) {
            return null;
        }
    }

    interface Attempt<T> {
        @Nullable
        T run() throws IOException;
    }
}
