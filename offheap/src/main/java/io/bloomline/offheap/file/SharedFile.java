package io.bloomline.offheap.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This process's one handle on a file, by whichever path it was reached. POSIX drops all of a process's locks on a file
 * when it closes any descriptor of it, so descriptors are shared, and closed only when the last user is done.
 */
final class SharedFile implements AutoCloseable {
    /** By inode. Its monitor guards every handle's descriptors and count. */
    private static final Map<Object, SharedFile> OPEN = new HashMap<>();

    final FileLocks locks = new FileLocks(this);
    private final Object identity;

    /** All that may be of this file, which includes any opened while the path was being replaced. */
    private final List<FileChannel> descriptors = new ArrayList<>();

    private volatile @Nullable FileChannel readable;
    private volatile @Nullable FileChannel writable;
    private int users;

    private SharedFile(Object identity) {
        this.identity = identity;
    }

    static SharedFile open(Path path, boolean writable) throws IOException {
        synchronized (OPEN) {
            SharedFile file = null;
            while (file == null) {
                file = tryOpen(path, writable);
            }
            return file;
        }
    }

    /** Java cannot ask a channel for its inode, so this looks at the path on both sides of opening it. */
    private static @Nullable SharedFile tryOpen(Path path, boolean writable) throws IOException {
        Sighting before = Sighting.of(path);
        SharedFile known = OPEN.get(before.identity());
        if (known != null && (!writable || known.isWritable())) {
            return known.retain();
        }
        FileChannel channel = writable
                ? FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)
                : FileChannel.open(path, StandardOpenOption.READ);
        Sighting after;
        try {
            after = Sighting.of(path);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        try (SharedFile file =
                OPEN.computeIfAbsent(after.identity(), SharedFile::new).retain()) {
            file.descriptors.add(channel);
            // Two quick saves can give the path its first inode number again, unless that inode is held open.
            boolean identified = before.identity().equals(after.identity())
                    && (known != null || !writable && before.equals(after) || leadsTo(path, channel));
            if (!identified) {
                return null;
            }
            file.readable = channel;
            file.writable = writable ? channel : null;
            return file.retain();
        }
    }

    private static boolean leadsTo(Path path, FileChannel channel) throws IOException {
        try (FileChannel again = FileChannel.open(path)) {
            return !FileLocks.areDistinct(channel, again);
        }
    }

    /** Whether the path still leads to this file. */
    boolean isAt(Path path) throws IOException {
        return identity.equals(identityAt(path));
    }

    /** Whether the path leads to another file. */
    boolean isReplacedAt(Path path) throws IOException {
        Object found = identityAt(path);
        return found != null && !found.equals(identity);
    }

    private static @Nullable Object identityAt(Path path) throws IOException {
        try {
            return Sighting.of(path).identity();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Adds a user, who must close the handle too. */
    SharedFile retain() {
        synchronized (OPEN) {
            users++;
            return this;
        }
    }

    /** Shared with other threads, so read it by position only. */
    FileChannel readable() {
        return Objects.requireNonNull(readable);
    }

    boolean isWritable() {
        return writable != null;
    }

    FileChannel writable() {
        return Objects.requireNonNull(writable);
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(identity);
                for (FileChannel descriptor : descriptors) {
                    descriptor.close();
                }
            }
        }
    }

    private record Sighting(Object identity, FileTime modified) {
        static Sighting of(Path path) throws IOException {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new FileSystemException(path.toString(), null, "not a regular file");
            }
            Object inode = attributes.fileKey();
            return new Sighting(inode != null ? inode : path.toRealPath(), attributes.lastModifiedTime());
        }
    }
}
