package io.bloomline.cli.input;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A file to read, or {@code -} for standard input. */
record InputFile(Path path) {
    static final Path STANDARD_INPUT = Path.of("-");

    String name() {
        return path.equals(STANDARD_INPUT) ? "standard input" : path.toString();
    }

    boolean isCsv() {
        return hasSuffix(".csv") || hasSuffix(".csv.gz");
    }

    /** Whether it has a size, and so an end. */
    boolean isRegular() {
        return !path.equals(STANDARD_INPUT) && Files.isRegularFile(path);
    }

    private boolean hasSuffix(String suffix) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    void requireReadable() throws IOException {
        if (!path.equals(STANDARD_INPUT)) {
            path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            if (Files.isDirectory(path)) {
                throw new FileSystemException(name(), null, "is a directory");
            }
        }
    }

    /** Opens it as UTF-8, and counts the bytes that are read from the file itself. */
    InputStream open(InputStream standardInput, @Nullable Charset encoding, AtomicLong bytesRead) throws IOException {
        boolean borrowed = path.equals(STANDARD_INPUT);
        InputStream in = new FilterInputStream(borrowed ? standardInput : new FileInputStream(path.toFile())) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                bytesRead.addAndGet(Math.max(0, count));
                return count;
            }

            @Override
            public void close() throws IOException {
                if (!borrowed) {
                    super.close();
                }
            }
        };
        try {
            InputStream plain = hasSuffix(".gz") ? new Unzipper(in) : in;
            return encoding == null || encoding.equals(StandardCharsets.UTF_8)
                    ? plain
                    : new Transcoder(plain, encoding);
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** A failure to read this input, as the user is told of it. */
    IOException explain(IOException failure) {
        String place = failure instanceof BadLine bad ? name() + ", line " + bad.line : name();
        return new IOException(place + ": " + failure.getMessage(), failure);
    }
}
