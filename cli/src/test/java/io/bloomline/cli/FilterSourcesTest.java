package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import io.bloomline.FilterSpec;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Filters that are not a Bloomline file at rest. */
@Timeout(60)
class FilterSourcesTest {
    @TempDir
    Path directory;

    @Test
    void aFilterMayComeFromAPipeOrBeCompressed() throws IOException {
        Path filter = directory.resolve("f.bloom");
        Path lines = Files.writeString(directory.resolve("lines"), "a\nb\n");
        Run.fed("a\n", "build", "-p", "1e-9", "-o", filter).ok();
        byte[] plain = Files.readAllBytes(filter);
        Path packed = Files.write(directory.resolve("f.bloom.xz"), Run.compressed("xz", plain));

        assertThat(Run.fed(plain, "check", "-", lines).ok()).isEqualTo("a\n");
        assertThat(Run.of("check", packed, lines).ok()).isEqualTo("a\n");
        assertThat(Run.fed(Run.compressed("gz", plain), "info", "-").ok())
                .isEqualTo(Run.of("info", filter).ok());
        Run.fed(plain, "merge", "-", packed, "-o", directory.resolve("merged")).ok();
        assertThat(directory.resolve("merged")).hasBinaryContent(plain);

        Run.fed(plain, "check", "-").refused("both");
        Run.fed(Arrays.copyOf(plain, plain.length - 1), "info", "-").refused("standard input", "cut short");
        Run.fed(Arrays.copyOf(plain, plain.length + 1), "info", "-").refused("more data follows");
    }

    @Test
    void aWindowIsReadWhileItsWriterHasItMapped() throws IOException {
        Path file = directory.resolve("window");
        try (WindowedBloomFilter window = WindowedBloomFilter.builder(
                        FilterSpec.ofBytes(100, 1e-9), Duration.ofHours(1))
                .openOrCreate(file)) {
            window.add("a");
            assertThat(Run.of("info", file).ok()).contains("windowed", "1h", "unsealed");
            assertThat(Run.fed("a\nb\n", "check", file).ok()).isEqualTo("a\n");
        }
        assertThat(Run.of("info", file).ok()).contains("windowed", "checksum verified");
    }

    @Test
    void aWindowOnAnotherClockIsDescribedButNotAsked() throws IOException {
        Path file = directory.resolve("window");
        try (WindowedBloomFilter window = WindowedBloomFilter.builder(
                        FilterSpec.ofBytes(100, 1e-9), Duration.ofHours(1))
                .clock(() -> 5000)
                .allocate()) {
            window.add("a");
            window.save(file);
        }
        assertThat(Run.of("info", file).ok()).contains("windowed");
        Run.fed("a\n", "check", file).refused("clock");
        Run.fed("b\n", "add", file).refused("clock");
    }

    @Test
    void aGuavaFilterGivesGuavasOwnAnswers() throws IOException {
        assertAnswersAsGuava("int", Funnels.integerFunnel(), i -> i);
        assertAnswersAsGuava("long", Funnels.longFunnel(), i -> (long) i << 33);
        assertAnswersAsGuava("chars", Funnels.unencodedCharsFunnel(), i -> "ü" + i);
        Path file = assertAnswersAsGuava("text", Funnels.stringFunnel(UTF_8), i -> "ü" + i);

        assertThat(Run.of("info", file).ok()).contains("Guava", "fill ratio");
        Run.fed("1\n", "check", file).refused("Guava", "--keys");
        Run.fed("1\n5000000000\n", "check", file, "--keys", "int").refused("line 2");
    }

    private <T> Path assertAnswersAsGuava(String keys, Funnel<? super T> funnel, IntFunction<T> keyOf)
            throws IOException {
        com.google.common.hash.BloomFilter<T> guava = com.google.common.hash.BloomFilter.create(funnel, 200, 0.1);
        for (int i = 0; i < 200; i++) {
            guava.put(keyOf.apply(i));
        }
        Path file = directory.resolve(keys);
        try (OutputStream out = Files.newOutputStream(file)) {
            guava.writeTo(out);
        }
        StringBuilder asked = new StringBuilder();
        StringBuilder found = new StringBuilder();
        for (int i = 0; i < 1000; i++) {
            asked.append(keyOf.apply(i)).append('\n');
            found.append(guava.mightContain(keyOf.apply(i)) ? keyOf.apply(i) + "\n" : "");
        }
        assertThat(Run.fed(asked.toString(), "check", file, "--keys", keys).ok())
                .isEqualTo(found.toString());
        return file;
    }

    /** The real tools wrote these, each with the keys a and b. */
    @ParameterizedTest
    @CsvSource({"spark.bin,Spark", "dcso.bloom.gz,DCSO"})
    void sparkAndDcsoFiltersAreRead(String name, String format) {
        Path file = Path.of("src/test/resources", name);
        assertThat(Run.fed("a\nc\nb\n", "check", file, "--keys", "text").ok()).isEqualTo("a\nb\n");
        assertThat(Run.of("info", file).ok()).contains(format);
    }
}
