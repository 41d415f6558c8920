package io.bloomline.offheap.file;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Gives a file its name only once all of it is on the disk, so that nobody ever sees part of one. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Creates or replaces the file, unless a writer has it mapped. A symbolic link is followed, and stays a link. */
    public static void replace(Path path, Content content) throws IOException {
        FileWork.uninterrupted(() -> {
            Path target = resolve(path);
            // Asked early as well, to fail before gigabytes are written.
            withWritersShutOut(target, () -> true);
            return write(target, content, temporary -> {
                boolean named = false;
                while (!named) {
                    named = withWritersShutOut(
                                    target, () -> Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE))
                            || nameIfAbsent(temporary, target);
                }
            });
        });
    }

    /** Creates the file, unless it exists or another creator gets there first. */
    static void createIfAbsent(Path path, Content content) throws IOException {
        if (!Files.exists(path)) {
            FileWork.uninterrupted(() -> {
                Path target = resolve(path);
                return write(target, content, temporary -> nameIfAbsent(temporary, target));
            });
        }
    }

    private static Path resolve(Path path) throws IOException {
        try {
            return path.toRealPath();
        } catch (NoSuchFileException e) {
            return Files.isSymbolicLink(path)
                    ? resolve(path.resolveSibling(Files.readSymbolicLink(path)))
                    : path.toAbsolutePath();
        }
    }

    private static Path write(Path target, Content content, Naming naming) throws IOException {
        Path directory = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(directory)) {
            throw new NoSuchFileException(directory.toString(), null, "no such directory");
        }
        Path temporary = directory.resolve(
                ".bloomline-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        try {
            // Closed before it has its name: closing it later would drop the lock of a writer that had opened it.
            try (FileChannel channel =
                    FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                copyPermissions(target, temporary);
                content.writeTo(Channels.newOutputStream(channel));
                channel.force(true);
            } catch (AccessDeniedException e) {
                throw new AccessDeniedException(directory.toString(), null, "no permission to create a file there");
            }
            naming.name(temporary);
        } finally {
            Files.deleteIfExists(temporary);
        }
        if (isPosix(directory)) {
            try (FileChannel entries = FileChannel.open(directory)) {
                entries.force(true);
            }
        }
        return target;
    }

    private static boolean isPosix(Path path) {
        return Files.getFileAttributeView(path, PosixFileAttributeView.class) != null;
    }

    private static void copyPermissions(Path from, Path to) throws IOException {
        if (isPosix(from) && Files.exists(from)) {
            Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
        }
    }

    /** A hard link is the one way to take a name only if it is free. */
    private static boolean nameIfAbsent(Path temporary, Path target) throws IOException {
        try {
            try {
                Files.createLink(target, temporary);
            } catch (UnsupportedOperationException | FileSystemException e) {
                // Without hard links the check and the rename are two steps. This also reports a name that is taken.
                Files.move(temporary, target);
            }
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Returns false, with the work not done, if there is no such file. */
    private static boolean withWritersShutOut(Path target, FileWork<?> work) throws IOException {
        boolean[] done = {false};
        while (!done[0]) {
            SharedFile file;
            try {
                file = SharedFile.open(target, Files.isWritable(target));
            } catch (NoSuchFileException e) {
                return false;
            }
            try (file) {
                boolean noWriters = file.locks.replaceIfNoWriters(() -> {
                    done[0] = file.isAt(target);
                    return done[0] ? work.run() : false;
                });
                if (!noWriters && file.isAt(target)) {
                    throw new FileSystemException(
                            target.toString(),
                            null,
                            "a writer has it mapped, and would lose its later adds if it were replaced");
                }
            }
        }
        return true;
    }

    /** Writes a whole file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private interface Naming {
        void name(Path temporary) throws IOException;
    }
}
