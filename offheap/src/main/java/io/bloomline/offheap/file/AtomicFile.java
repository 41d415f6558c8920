package io.bloomline.offheap.file;

import io.bloomline.offheap.memory.Reclaimer;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;

/** Gives a file its name only once all of it is on the disk, so that nobody ever sees part of one. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Creates or replaces the file, unless a writer has it mapped. A symbolic link is followed, and stays a link. */
    public static void replace(Path path, Content content) throws IOException {
        FileWork.uninterrupted(() -> {
            Path target = resolve(path);
            refuseEarly(target);
            try (Draft draft = Draft.of(target)) {
                copyAccessRights(target, draft.path);
                draft.fill(content);
                boolean named = false;
                while (!named) {
                    named = renameOver(draft.path, target) || nameIfAbsent(draft.path, target);
                }
            }
            forceName(target);
            return true;
        });
    }

    /** Creates the file and returns true, unless it exists or another creator gets there first. */
    static boolean createIfAbsent(Path path, long length, Content content) throws IOException {
        return !Files.exists(path)
                && FileWork.uninterrupted(() -> {
                    Path target = resolve(path);
                    boolean created = false;
                    try (Draft draft = Draft.of(target)) {
                        // A deleted file keeps its blocks until its closed filter has been collected, and so unmapped.
                        Reclaimer.retryAfterCollecting(() -> requireSpace(target, length));
                        draft.fill(content);
                        created = nameIfAbsent(draft.path, target);
                    } catch (IOException e) {
                        // The winner of a race may have taken the last of the disk.
                        if (!Files.exists(target)) {
                            throw e;
                        }
                    }
                    forceName(target);
                    return created;
                });
    }

    /** Finding out by filling the disk would take long, and starve its other users. */
    private static void requireSpace(Path target, long length) throws IOException {
        File directory = Objects.requireNonNull(target.getParent()).toFile();
        long free = directory.getUsableSpace();
        // A file system that does not know its size reports none.
        if (free < length && directory.getTotalSpace() > 0) {
            throw new FileSystemException(
                    target.toString(), null, "it needs " + length + " bytes, and the disk has " + free + " free");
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

    private static void forceName(Path target) throws IOException {
        if (isPosix(target)) {
            try (FileChannel entries = FileChannel.open(Objects.requireNonNull(target.getParent()))) {
                entries.force(true);
            }
        }
    }

    private static boolean isPosix(Path path) {
        return Files.getFileAttributeView(path, PosixFileAttributeView.class) != null;
    }

    /** Whoever could use the old file can use the new one, even if root made it. */
    private static void copyAccessRights(Path from, Path to) throws IOException {
        PosixFileAttributeView draft = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (draft == null || !Files.exists(from)) {
            return;
        }
        PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
        if (!old.permissions().equals(draft.readAttributes().permissions())) {
            draft.setPermissions(old.permissions());
        }
        try {
            draft.setGroup(old.group());
            draft.setOwner(old.owner());
        } catch (FileSystemException e) {
            // Only root may give a file away.
        }
    }

    /** A hard link is the one way to take a name only if it is free. */
    private static boolean nameIfAbsent(Path draft, Path target) throws IOException {
        try {
            try {
                Files.createLink(target, draft);
            } catch (UnsupportedOperationException | FileSystemException e) {
                // Without hard links the check and the rename are two steps. This also reports a name that is taken.
                Files.move(draft, target);
            }
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Fails before gigabytes are written. */
    private static void refuseEarly(Path target) throws IOException {
        try (SharedFile file = SharedFile.open(target, false)) {
            if (file.locks.hasWriter() && file.isAt(target)) {
                throw inUse(target);
            }
        } catch (NoSuchFileException e) {
            // A new file has no writers.
        }
    }

    /** Returns false, with nothing done, if there is no such file or another has just taken its place. */
    private static boolean renameOver(Path draft, Path target) throws IOException {
        FileWork<Boolean> rename = () -> {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        };
        if (!isPosix(target)) {
            // Windows refuses to replace any file that is open, even by this call.
            return rename.run();
        }
        SharedFile file;
        try {
            file = SharedFile.open(target, Files.isWritable(target));
        } catch (NoSuchFileException e) {
            return false;
        }
        try (file) {
            boolean renamed = RollCall.ifNobodyAnswers(file, () -> file.isAt(target) && rename.run());
            if (!renamed && file.isAt(target)) {
                throw inUse(target);
            }
            return renamed;
        }
    }

    private static IOException inUse(Path target) {
        return new FileSystemException(
                target.toString(), null, "a writer has it mapped, and would lose its later adds if it were replaced");
    }

    /** Writes a whole file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }
}
