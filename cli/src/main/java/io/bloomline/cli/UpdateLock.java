package io.bloomline.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes commands that change one filter take turns. Otherwise a later save would drop the other's keys, and two adds
 * that each fit could overfill it together. A save replaces the file, so the lock is on a second file beside it.
 */
final class UpdateLock implements Closeable {
    private final Path path;
    private final FileChannel channel;

    private UpdateLock(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    /**
     * Waits for the filter's turn. Returns null for a user who may not create the lock's file, and so can only add to a
     * plain filter in place, which loses nobody's keys.
     */
    static @Nullable UpdateLock await(Path filter, Console console) throws IOException {
        if (Files.exists(filter) && !Files.isWritable(filter.toRealPath().resolveSibling(""))) {
            return null;
        }
        return take(filter, () -> console.showProgress(() -> "waiting for another command to finish with " + filter));
    }

    /** Takes the lock, or fails at once. */
    static UpdateLock takeOrRefuse(Path filter) throws IOException {
        return take(filter, () -> {
            throw new FileSystemException(filter.toString(), null, "another command is updating it");
        });
    }

    private static UpdateLock take(Path filter, IfBusy ifBusy) throws IOException {
        Path path = FilterFiles.beside(filter, ".", ".bloomline-lock");
        while (true) {
            FileChannel channel = open(path, filter);
            boolean held = false;
            try {
                if (channel.tryLock() == null) {
                    ifBusy.beforeWaiting();
                    channel.lock();
                }
                // A holder deletes the file and then writes a byte to it, so that one who waited for it tries again.
                held = channel.size() == 0 || Files.exists(path) && Files.size(path) > 0;
                if (held) {
                    return new UpdateLock(path, channel);
                }
            } finally {
                if (!held) {
                    channel.close();
                }
            }
        }
    }

    /** Several users may share a filter, so whoever may write the filter may also open its lock's file. */
    private static FileChannel open(Path path, Path filter) throws IOException {
        if (Files.exists(filter)) {
            try {
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(filter);
                permissions.add(PosixFilePermission.OWNER_WRITE);
                Files.getFileAttributeView(Files.createFile(path), PosixFileAttributeView.class, NOFOLLOW_LINKS)
                        .setPermissions(permissions);
            } catch (FileSystemException | UnsupportedOperationException e) {
                // Another command has made the file, or the file system has no permissions.
            }
        }
        return FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, NOFOLLOW_LINKS);
    }

    @Override
    public synchronized void close() throws IOException {
        if (!channel.isOpen()) {
            return;
        }
        try (channel) {
            Files.deleteIfExists(path);
            channel.write(ByteBuffer.allocate(1));
        }
    }

    private interface IfBusy {
        void beforeWaiting() throws IOException;
    }
}
