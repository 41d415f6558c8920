package io.bloomline.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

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

    /** Waits for the filter's turn. */
    static UpdateLock await(Path filter, Console console) throws IOException {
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
            FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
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
