package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.fileOf;
import static io.bloomline.spark.LocalSpark.fileOfRange;
import static io.bloomline.spark.LocalSpark.localColumn;
import static io.bloomline.spark.LocalSpark.range;
import static io.bloomline.spark.LocalSpark.sessionThatEvaluatesBy;
import static io.bloomline.spark.LocalSpark.values;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MightContainTest {
    private static final FilterSpec LONGS = FilterSpec.ofLongs(1000, 1e-9);
    private static final Column ID = col("id");

    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path directory) {
        file = directory.resolve("keys 100%.bloom");
    }

    private Column mightContain(Column key) throws IOException {
        return SparkFilters.mightContain(SPARK, file.toString(), key);
    }

    static Stream<FilterSpec> specs() {
        return Stream.of(
                FilterSpec.ofLongs(1000, 0.1).withSeed(3),
                FilterSpec.ofLongs(300, 1e-4),
                FilterSpec.ofLongs(1000, 0.1).fast(),
                FilterSpec.classic(KeyType.LONG, 5003, 3));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void givesTheLibrarysAnswersFalsePositivesIncluded(FilterSpec spec) throws IOException {
        Files.write(file, fileOfRange(spec, 1000));

        List<Long> found = range(20_000, 3).filter(mightContain(ID)).collectAsList();

        try (BloomFilter filter = BloomFilter.load(file)) {
            assertThat(found)
                    .hasSizeBetween(1001, 19_999)
                    .isEqualTo(LongStream.range(0, 20_000)
                            .filter(filter::mightContain)
                            .boxed()
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
    void takesEveryIntegralTypeAndKeepsNulls(String mode) throws IOException {
        SparkSession session = sessionThatEvaluatesBy(mode);
        Files.write(file, fileOf(LONGS, filter -> filter.add(-1)));

        for (String type : List.of("tinyint", "smallint", "int", "bigint")) {
            assertThat(values(
                            session.range(0, 3, 1, 1),
                            mightContain(expr("nullif(id - 1, 0)").cast(type))))
                    .containsExactly(true, null, false);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
    void takesTextAndBytesAndKeepsNulls(String mode) throws IOException {
        SparkSession session = sessionThatEvaluatesBy(mode);
        Files.write(file, fileOf(FilterSpec.ofBytes(1000, 1e-9), filter -> {
            filter.add("Müller");
            filter.add("");
            filter.add(new byte[] {-1});
        }));
        Column key = expr("array('Müller', 'M?ller', null, '', cast(x'ff' as string))[int(id)]");

        assertThat(values(session.range(0, 5, 1, 1), mightContain(key))).containsExactly(true, false, null, true, true);
        assertThat(values(session.range(0, 5, 1, 1), mightContain(key.cast("binary"))))
                .containsExactly(true, false, null, true, true);
    }

    @Test
    void worksWhereTheOptimizerEvaluatesItOnTheDriver() throws IOException {
        Files.write(file, fileOfRange(LONGS, 10));
        Dataset<Row> local = localColumn(DataTypes.LongType, 5L, null, 50L);

        assertThat(values(local, mightContain(ID))).containsExactly(true, null, false);
        assertThat(values(local.filter(mightContain(ID)), ID)).containsExactly(5L);
        assertThat(values(local.limit(1), mightContain(lit(7)))).containsExactly(true);
    }

    @Test
    void preFilteringAJoinKeepsItsResult() throws IOException {
        Dataset<Row> small = range(100, 2).select(expr("id * 97 as id"));
        SparkFilters.write(small, ID, FilterSpec.ofLongs(100, 0.01), file.toString());
        Dataset<Long> candidates = range(10_000, 2).filter(mightContain(ID));

        assertThat(candidates.count()).isBetween(100L, 400L);
        assertThat(values(candidates.join(small.hint("merge"), "id"), ID))
                .containsExactlyInAnyOrderElementsOf(values(small, ID));
    }

    @Test
    void aColumnOfAnotherTypeFailsAnalysis() throws IOException {
        Files.write(file, fileOfRange(LONGS, 10));
        Column wrong = mightContain(ID.cast("string"));

        assertThatThrownBy(() -> range(1, 1).filter(wrong))
                .isInstanceOf(AnalysisException.class)
                .hasMessageContaining("is STRING, but a filter of long keys");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void aRebuiltFileIsNeverAnsweredFromTheOldCopy(String scheme) throws IOException {
        FileTime modified = Files.getLastModifiedTime(Files.write(file, fileOfRange(LONGS, 10)));
        Column before = SparkFilters.mightContain(SPARK, scheme + file, ID);
        Dataset<Long> cached = range(100, 2).filter(before).cache();
        assertThat(cached.count()).isEqualTo(10);

        // The same length and time: only the seal tells them apart.
        Files.setLastModifiedTime(Files.write(file, fileOfRange(LONGS, 20)), modified);

        Column after = SparkFilters.mightContain(SPARK, scheme + file, ID);
        assertThat(range(100, 2).filter(after).count()).isEqualTo(20);
        cached.unpersist();
        assertThatThrownBy(() -> range(100, 2).filter(before).count())
                .hasMessageContaining("has changed since mightContain was called");
    }

    @Test
    void aFileThatCannotServeIsRefusedOnTheDriver() throws IOException {
        assertThatIOException().isThrownBy(() -> mightContain(ID)).withMessageContaining("does not exist");

        BloomFilter writer = BloomFilter.openOrCreate(file, LONGS);
        try (writer) {
            writer.add(1);
            assertThatIOException().isThrownBy(() -> mightContain(ID)).withMessageContaining("unsealed");
        }

        try (CountingBloomFilter counting = CountingBloomFilter.allocate(LONGS)) {
            counting.save(file);
        }
        assertThatIOException().isThrownBy(() -> mightContain(ID)).withMessageContaining("holds a counting filter");
    }

    @Test
    void aDamagedOrUnreachableFileFailsTheQuery() throws IOException {
        byte[] damaged = fileOfRange(LONGS, 10);
        damaged[200] ^= 1;
        Files.write(file, damaged);
        Dataset<Long> query = range(10, 1).filter(mightContain(ID));

        assertThatThrownBy(query::count).hasMessageContaining("its body is damaged");
        Files.delete(file);
        assertThatThrownBy(query::count).hasMessageContaining("a path that every executor can read");
    }
}
