package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.offheap.BloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** One command, run in this JVM. */
record Run(int status, byte[] bytes, String err) {
    static Run of(Object... args) {
        return fed("", args);
    }

    static Run fed(String input, Object... args) {
        return fed(input.getBytes(UTF_8), args);
    }

    static Run fed(byte[] input, Object... args) {
        return fed(new ByteArrayInputStream(input), args);
    }

    static Run fed(InputStream input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Bloomline.run(new Console(input, out, err, stream -> false), strings(args));
        return new Run(status, out.toByteArray(), err.toString(UTF_8));
    }

    static String[] strings(Object... args) {
        return Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
    }

    /** A line for each number in the range. */
    static String keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "key-" + i + "\n").collect(Collectors.joining());
    }

    /** Gives at most so many bytes to each read, as a slow pipe does. */
    static InputStream trickle(byte[] input, int bytesPerRead) {
        return new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, bytesPerRead));
            }
        };
    }

    /** @param format gz, zstd, xz or bzip2 */
    static byte[] compressed(String format, byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }

    /** Asserts that the filter has the bits which the Java API sets for these keys, and no others. */
    static void assertHoldsExactly(Path filter, String... keys) throws IOException {
        try (BloomFilter built = BloomFilter.load(filter);
                BloomFilter expected = BloomFilter.allocate(built.spec())) {
            List.of(keys).forEach(expected::add);
            assertThat(built.contentEquals(expected)).isTrue();
        }
    }

    String out() {
        return new String(bytes, UTF_8);
    }

    /** Asserts success, and returns the output. */
    String ok() {
        assertThat(status).as(err).isZero();
        return out();
    }

    /** Asserts an error with a message and no stack trace. */
    Run refused(String... phrases) {
        assertThat(status).as(err).isEqualTo(2);
        assertThat(err).startsWith("bloomline: ").contains(phrases).doesNotContain("Exception");
        return this;
    }

    /** The count that a refusal says would do. */
    String suggestedCapacity() {
        return refused("Nothing was changed").err.replaceFirst("(?s).* -n (\\d+)\\s*", "$1");
    }
}
