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
 * Keeps two commands from loading and saving one filter at once, where the later save would drop the other's keys. A
 * save replaces the file, so the lock is on a second file beside it.
 */
final class UpdateLock implements Closeable {
    private final Path path;
    private final FileChannel channel;

    private UpdateLock(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static UpdateLock take(Path filter) throws IOException {
        Path real = Files.exists(filter) ? filter.toRealPath() : filter;
        Path path = real.resolveSibling("." + real.getFileName() + ".bloomline-lock");
        while (true) {
            FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            boolean held = false;
            try {
                if (channel.tryLock() == null) {
                    throw new FileSystemException(filter.toString(), null, "another command is updating it");
                }
                // Not empty means that its holder deleted it after it was opened here.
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
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
            channel.write(ByteBuffer.allocate(1));
        }
    }
}
