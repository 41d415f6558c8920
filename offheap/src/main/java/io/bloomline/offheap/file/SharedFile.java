package io.bloomline.offheap.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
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
    /** By inode. Its monitor guards every handle's channels and count. */
    private static final Map<Object, SharedFile> OPEN = new HashMap<>();

    /** Opened while their path was being replaced, so of an unknown file. Safe to close only when none is in use. */
    private static final List<FileChannel> STRAYS = new ArrayList<>();

    final WriterLocks locks = new WriterLocks(this);
    private final Object identity;
    private final FileChannel firstChannel;
    private volatile @Nullable FileChannel writableChannel;
    private int users;

    private SharedFile(Object identity, FileChannel firstChannel) {
        this.identity = identity;
        this.firstChannel = firstChannel;
    }

    static SharedFile open(Path path, boolean writable) throws IOException {
        synchronized (OPEN) {
            while (true) {
                Object identity = identityOf(path);
                SharedFile file = OPEN.get(identity);
                if (file == null || writable && file.writableChannel == null) {
                    FileChannel channel = writable
                            ? FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)
                            : FileChannel.open(path, StandardOpenOption.READ);
                    if (!names(path, identity)) {
                        STRAYS.add(channel);
                        continue;
                    }
                    file = OPEN.computeIfAbsent(identity, key -> new SharedFile(key, channel));
                    if (writable) {
                        file.writableChannel = channel;
                    }
                }
                return file.retain();
            }
        }
    }

    private static Object identityOf(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        return attributes.fileKey() != null ? attributes.fileKey() : path.toRealPath();
    }

    private static boolean names(Path path, Object identity) throws IOException {
        try {
            return identity.equals(identityOf(path));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Whether the path still leads to this file. */
    boolean isAt(Path path) throws IOException {
        return names(path, identity);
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
        return firstChannel;
    }

    boolean isWritable() {
        return writableChannel != null;
    }

    FileChannel writable() {
        return Objects.requireNonNull(writableChannel);
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            OPEN.remove(identity);
            firstChannel.close();
            if (isWritable()) {
                writable().close();
            }
            while (OPEN.isEmpty() && !STRAYS.isEmpty()) {
                STRAYS.remove(0).close();
            }
        }
    }
}
