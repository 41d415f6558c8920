package io.bloomline.interop;

import com.google.common.hash.BloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The bytes that the real libraries write. */
final class Peers {
    /** Files from DCSO's command, with the script that made them. */
    static final Path DCSO = Path.of("src/test/resources/dcso");

    private Peers() {}

    static byte[] bytesOf(BloomFilter<?> guava) {
        return written(guava::writeTo);
    }

    static byte[] bytesOf(org.apache.spark.util.sketch.BloomFilter spark) {
        return written(spark::writeTo);
    }

    static InputStream streamOf(byte[] bytes) {
        return new ByteArrayInputStream(bytes);
    }

    private static byte[] written(Writer writer) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            writer.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }
}
