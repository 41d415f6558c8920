package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.bytesOf;
import static io.bloomline.spark.LocalSpark.fileOfRange;
import static io.bloomline.spark.LocalSpark.observe;
import static io.bloomline.spark.LocalSpark.range;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.HotSwapFilter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathsTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(1000, 1e-6);

    @TempDir
    Path directory;

    private static void writeRange(long count, String path) throws IOException {
        SparkFilters.write(range(count, 2), col("id"), SPEC, path);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "file://", "remote:", "store:"})
    void writesReplacesAndLoads(String scheme) throws IOException {
        Path file = directory.resolve("new folder/100% [opted] out.bloom");

        writeRange(10, scheme + file);
        writeRange(1000, scheme + file);

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 1000));
        assertThat(bytesOf(SparkFilters.load(SPARK, scheme + file))).isEqualTo(fileOfRange(SPEC, 1000));
        assertThat(files()).containsExactly(file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void savesAFilterOfTheDriver(String scheme) throws IOException {
        Path file = directory.resolve("saved.bloom");
        try (BloomFilter filter = BloomFilter.allocate(SPEC)) {
            filter.add(0);
            SparkFilters.save(SPARK, filter, scheme + file);
        }

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:", "store:"})
    void aFailedJobLeavesTheOldFileAndNothingElse(String scheme) throws IOException {
        Path file = Files.write(directory.resolve("kept.bloom"), fileOfRange(SPEC, 10));

        Dataset<Long> failing = range(100, 2).filter((FilterFunction<Long>) id -> Math.toIntExact(id << 25) >= 0);

        assertThatIOException()
                .isThrownBy(() -> SparkFilters.write(failing, col("id"), SPEC, scheme + file))
                .withCauseInstanceOf(SparkException.class)
                .withMessageContaining("integer overflow");
        assertThatThrownBy(() -> SparkFilters.write(
                        range(100, 2), expr("if(id = 70, raise_error('bad row'), id)"), SPEC, scheme + file))
                .hasMessageContaining("bad row");

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 10));
        assertThat(files()).containsExactly(file);
    }

    @Test
    void aFailedRenameKeepsTheFilterAndSaysWhere() throws IOException {
        assertThatIOException()
                .isThrownBy(() -> writeRange(10, "remote:" + directory.resolve(RemoteFileSystem.FORBIDDEN_NAME)))
                .satisfies(
                        e -> assertThat(e).hasMessageEndingWith(files().get(0).toString()));

        assertThat(files().get(0)).hasBinaryContent(fileOfRange(SPEC, 10));
    }

    @Test
    void aMappedFileIsNotReplacedAndNoJobIsWasted() throws Throwable {
        Path file = directory.resolve("mapped.bloom");
        try (BloomFilter writer = BloomFilter.openOrCreate(file, SPEC)) {
            LocalSpark.Activity activity = observe(() -> assertThatIOException()
                    .isThrownBy(() -> writeRange(10, "file://" + file))
                    .withMessageContaining("a writer has it mapped"));
            assertThat(activity.jobs).hasValue(0);
            writer.add(0);
        }

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void aDirectoryIsNoFilter(String scheme) {
        assertThatIOException()
                .isThrownBy(() -> writeRange(10, scheme + directory))
                .withMessageContaining("is a directory");
        assertThatIOException()
                .isThrownBy(() -> SparkFilters.load(SPARK, scheme + directory))
                .withMessageMatching(".*(is a directory|not a regular file)");
    }

    @Test
    void hadoopCanReadWhatReplacedAFileOfItsOwn() throws IOException {
        var path =
                new org.apache.hadoop.fs.Path(directory.resolve("copied.bloom").toUri());
        FileSystem hadoop = FileSystem.getLocal(new Configuration());
        try (var out = hadoop.create(path)) {
            out.write(fileOfRange(SPEC, 10));
        }

        writeRange(1000, path.toString());

        try (InputStream in = hadoop.open(path)) {
            assertThat(in.readAllBytes()).isEqualTo(fileOfRange(SPEC, 1000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void damageIsReportedWithThePath(String scheme) throws IOException {
        byte[] whole = fileOfRange(SPEC, 10);
        byte[] flipped = whole.clone();
        flipped[200] ^= 1;
        Path file = directory.resolve("damaged.bloom");

        for (byte[] damaged : List.of(
                flipped, new byte[0], Arrays.copyOf(whole, whole.length - 1), Arrays.copyOf(whole, whole.length + 1))) {
            Files.write(file, damaged);
            assertThatThrownBy(() -> SparkFilters.load(SPARK, scheme + file))
                    .isInstanceOf(FilterFormatException.class)
                    .hasMessageContaining(file.toString());
        }
    }

    @Test
    void aServingProcessSwapsToTheRebuiltFilter() throws IOException {
        Path file = directory.resolve("served.bloom");
        writeRange(10, file.toString());
        try (HotSwapFilter served = HotSwapFilter.follow(file, Duration.ofDays(1), failure -> {})) {
            assertThat(served.mightContain(500)).isFalse();

            writeRange(1000, file.toString());

            assertThat(served.refresh()).isTrue();
            assertThat(served.mightContain(500)).isTrue();
        }
    }
}
