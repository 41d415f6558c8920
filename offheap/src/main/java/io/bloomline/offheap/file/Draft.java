package io.bloomline.offheap.file;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A temporary file beside its target. It is locked while in use, so the next one can remove what a crash left. */
final class Draft implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\\.bloomline-[0-9a-f]{16}\\.tmp");

    /** A directory is swept once in so many drafts that each pays for listing about this many entries. */
    private static final int ENTRIES_PER_DRAFT = 1000;

    private static final Map<Path, Integer> SWEEPS_TO_SKIP = new ConcurrentHashMap<>();

    final Path path;
    private final Path target;
    private final SharedFile file;
    private final FileLock lock;

    private Draft(Path path, Path target, SharedFile file, FileLock lock) {
        this.path = path;
        this.target = target;
        this.file = file;
        this.lock = lock;
    }

    static Draft of(Path target) throws IOException {
        Path directory = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(directory)) {
            throw new NoSuchFileException(directory.toString(), null, "no such directory");
        }
        sweep(directory);
        Draft draft = null;
        while (draft == null) {
            String unique =
                    HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
            Path path = directory.resolve(".bloomline-" + unique + ".tmp");
            try {
                Files.createFile(path);
            } catch (AccessDeniedException e) {
                throw new AccessDeniedException(directory.toString(), null, "no permission to create a file there");
            }
            try {
                draft = claim(path, target);
            } finally {
                if (draft == null) {
                    Files.deleteIfExists(path);
                }
            }
        }
        return draft;
    }

    /** Returns null if a sweep came upon the new file before it was locked. */
    private static @Nullable Draft claim(Path path, Path target) throws IOException {
        try (SharedFile file = SharedFile.open(path, true)) {
            FileLock lock = file.locks.tryLockDraft(true);
            return lock != null && file.isAt(path) ? new Draft(path, target, file.retain(), lock) : null;
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static void sweep(Path directory) {
        if (SWEEPS_TO_SKIP.computeIfPresent(directory, (key, left) -> left > 1 ? left - 1 : null) != null) {
            return;
        }
        int count = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                count++;
                if (NAME.matcher(String.valueOf(entry.getFileName())).matches()
                        && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                    removeIfAbandoned(entry);
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            // A directory that cannot be listed may still take the file.
        }
        if (count >= ENTRIES_PER_DRAFT) {
            SWEEPS_TO_SKIP.put(directory, count / ENTRIES_PER_DRAFT);
        }
    }

    private static void removeIfAbandoned(Path leftover) {
        try (SharedFile file = SharedFile.open(leftover, false);
                FileLock unused = file.locks.tryLockDraft(false)) {
            if (unused != null) {
                Files.delete(leftover);
            }
        } catch (IOException e) {
            // It is gone already, or another user's.
        }
    }

    /** Writes the content, and returns once it is on the disk. */
    void fill(AtomicFile.Content content) throws IOException {
        content.writeTo(new OutputStream() {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
                try {
                    while (rest.hasRemaining()) {
                        file.writable().write(rest);
                    }
                } catch (IOException e) {
                    throw naming(target, e);
                }
            }

            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte});
            }
        });
        file.writable().force(true);
    }

    /** A channel's "No space left on device" does not say where. */
    static IOException naming(Path path, IOException problem) {
        IOException named = new FileSystemException(path.toString(), null, problem.getMessage());
        named.initCause(problem);
        return named;
    }

    @Override
    public void close() throws IOException {
        try (file;
                lock) {
            Files.deleteIfExists(path);
        }
    }
}
