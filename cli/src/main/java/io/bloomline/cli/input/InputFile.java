package io.bloomline.cli.input;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A file to read, or standard input. */
public final class InputFile {
    private final String name;
    private final @Nullable Path path;
    private final @Nullable InputStream borrowed;

    private InputFile(String name, @Nullable Path path, @Nullable InputStream borrowed) {
        this.name = name;
        this.path = path;
        this.borrowed = borrowed;
    }

    /** Checks the file, so that a mistyped name fails before any work is done. */
    public static InputFile at(Path path) throws IOException {
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "is a directory");
        }
        return new InputFile(path.toString(), path, null);
    }

    /** @param path leads to whatever the stream reads, or is null if nothing does */
    public static InputFile standard(InputStream in, @Nullable Path path) {
        return new InputFile("standard input", path, in);
    }

    public String name() {
        return name;
    }

    public boolean isStandard() {
        return borrowed != null;
    }

    /** The path of the regular file that is read, or null for a pipe or a device, which cannot be read again. */
    public @Nullable Path regularFile() {
        return path != null && Files.isRegularFile(path) ? path : null;
    }

    public boolean isNullDevice() {
        try {
            return path != null && Files.isSameFile(path, Path.of("/dev/null"));
        } catch (IOException noSuchDevice) {
            return false;
        }
    }

    /** Whether its name has this extension, before any of a compressed file. */
    boolean hasExtension(String extension) {
        return name.toLowerCase(Locale.ROOT).matches("(?s).*\\." + extension + "(\\.(gz|zst|xz|bz2))?");
    }

    /** Opens it, and reports the bytes that are read. Closing the result leaves standard input open. */
    public InputStream open(LongConsumer bytesRead) throws IOException {
        return new FilterInputStream(borrowed != null ? borrowed : new FileInputStream(name)) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                bytesRead.accept(Math.max(0, count));
                return count;
            }

            @Override
            public void close() throws IOException {
                if (borrowed == null) {
                    super.close();
                }
            }
        };
    }

    /** A failure to read this input, as the user is told of it. */
    public IOException explain(IOException failure) {
        String place = failure instanceof BadLine bad ? name + ", line " + bad.line : name;
        return new IOException(place + ": " + failure.getMessage(), failure);
    }
}
