package io.bloomline.cli.input;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Reads gzip members to their end. The JDK's own reader stops quietly at a damaged one, and would lose the rest. */
final class Unzipper extends FilterInputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    Unzipper(InputStream zipped) throws IOException {
        super(open(zipped));
    }

    private static InputStream open(InputStream zipped) throws IOException {
        try {
            return GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(zipped, BUFFER_BYTES))
                    .setDecompressConcatenated(true)
                    .get();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        try {
            return in.read(target, offset, length);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    private static IOException explain(IOException failure) {
        return new IOException(
                failure instanceof EOFException
                        ? "the gzip data is cut short"
                        : "it cannot be read as gzip (" + failure.getMessage() + ")",
                failure);
    }
}
