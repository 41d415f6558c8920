package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.bytesOf;
import static io.bloomline.spark.LocalSpark.fileOf;
import static io.bloomline.spark.LocalSpark.fileOfRange;
import static io.bloomline.spark.LocalSpark.localColumn;
import static io.bloomline.spark.LocalSpark.observe;
import static io.bloomline.spark.LocalSpark.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuildTest {
    private static final Column ID = col("id");
    private static final long SKETCH_BYTES = 16 << 10;

    private static byte[] built(Dataset<?> data, Column key, FilterSpec spec) throws IOException {
        return bytesOf(SparkFilters.build(data, key, spec));
    }

    static Stream<FilterSpec> longSpecs() {
        return Stream.of(
                FilterSpec.ofLongs(50_000, 0.5),
                FilterSpec.ofLongs(1_000_000, 1e-9).fast(),
                FilterSpec.ofLongs(50_000, 0.01),
                FilterSpec.ofLongs(5_000_000, 0.01).withSeed(-7),
                FilterSpec.ofLongs(1_000_000, 1e-9).withHash(HashAlgorithm.XXH_64),
                FilterSpec.ofLongs(50_000, 1e-14).compact().withHash(HashAlgorithm.CITY_64),
                FilterSpec.classic(KeyType.LONG, 20_000_003, 7));
    }

    @ParameterizedTest
    @MethodSource("longSpecs")
    void longKeysGiveTheFileOfOneThread(FilterSpec spec) throws IOException {
        assertThat(built(range(50_000, 3), ID, spec)).isEqualTo(fileOfRange(spec, 50_000));
    }

    static Stream<FilterSpec> byteSpecs() {
        return Stream.of(
                FilterSpec.ofBytes(20_000, 0.01),
                FilterSpec.ofBytes(20_000, 0.01).fast(),
                FilterSpec.ofBytes(20_000, 1e-6).withHash(HashAlgorithm.CITY_64).withSeed(42),
                FilterSpec.classic(KeyType.BYTES, 300_001, 5));
    }

    @ParameterizedTest
    @MethodSource("byteSpecs")
    void textAndItsBytesGiveTheFileOfOneThread(FilterSpec spec) throws IOException {
        byte[] expected = fileOf(spec, filter -> LongStream.range(0, 20_000).forEach(i -> filter.add("订单-" + i)));
        Column text = expr("concat('订单-', id)");

        assertThat(built(range(20_000, 2), text, spec)).isEqualTo(expected);
        assertThat(built(range(20_000, 2), text.cast("binary"), spec)).isEqualTo(expected);
    }

    @Test
    void oddTextIsKeptAndNullsAreSkipped() throws IOException {
        FilterSpec spec = FilterSpec.ofBytes(100, 1e-6);
        String huge = "k".repeat(1 << 20);
        Dataset<Row> data = localColumn(DataTypes.StringType, "", null, "Müller", "😀", " a ", huge);

        assertThat(built(data, ID, spec))
                .isEqualTo(fileOf(
                        spec, filter -> List.of("", "Müller", "😀", " a ", huge).forEach(filter::add)));
    }

    @Test
    void malformedTextIsHashedAsItsBytes() throws IOException {
        FilterSpec spec = FilterSpec.ofBytes(100, 1e-6);

        assertThat(built(range(1, 1), expr("cast(x'61ff' as string)"), spec))
                .isEqualTo(fileOf(spec, filter -> filter.add(new byte[] {'a', -1})))
                .isNotEqualTo(fileOf(spec, filter -> filter.add("a\uFFFD".getBytes(UTF_8))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tinyint", "smallint", "int", "bigint"})
    void integersKeepTheirSignAndNullsAreSkipped(String type) throws IOException {
        FilterSpec spec = FilterSpec.ofLongs(1000, 1e-6);
        Column key = expr("nullif(id - 128, 0)").cast(type);

        assertThat(built(range(256, 1), key, spec))
                .isEqualTo(fileOf(
                        spec,
                        filter ->
                                LongStream.range(-128, 128).filter(i -> i != 0).forEach(filter::add)));
    }

    @Test
    void noRowsGiveAnEmptyFilter() throws IOException {
        FilterSpec spec = FilterSpec.ofLongs(1000, 0.01);

        assertThat(built(localColumn(DataTypes.LongType), ID, spec)).isEqualTo(fileOfRange(spec, 0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "LONG  | cast(id as string)                    | is STRING, but a filter of long keys",
                "LONG  | cast(id as double)                    | is DOUBLE",
                "LONG  | cast(id as decimal(20, 2))            | is DECIMAL(20,2)",
                "BYTES | cast(id as timestamp)                 | is TIMESTAMP, but a filter of byte keys",
                "BYTES | id                                    | is BIGINT, but a filter of byte keys",
                "BYTES | array(id)                             | is ARRAY<BIGINT>",
                "BYTES | cast(id as string) collate UTF8_LCASE | strings that this collation calls equal",
                "BYTES | string(id) collate UTF8_BINARY_RTRIM  | strings that this collation calls equal",
                "LONG  | inline(array(struct(id, id)))         | must be one column"
            })
    void aColumnThatDoesNotFitIsRefusedBeforeAnyJob(KeyType keyType, String key, String message) throws Throwable {
        FilterSpec spec = keyType == KeyType.LONG ? FilterSpec.ofLongs(10, 0.01) : FilterSpec.ofBytes(10, 0.01);
        // Merely planning this input for execution would run its shuffle.
        Dataset<Long> shuffled = range(10, 1).repartition(2);

        LocalSpark.Activity activity = observe(() -> assertThatIllegalArgumentException()
                .isThrownBy(() -> SparkFilters.build(shuffled, expr(key), spec))
                .withMessageContaining(message));

        assertThat(activity.jobs).hasValue(0);
    }

    @Test
    void aFailedAttemptLeavesNoTrace() throws Throwable {
        FilterSpec spec = FilterSpec.ofLongs(100_000, 1e-4);
        UDF1<Long, Long> wrongThenDead = id -> {
            if (TaskContext.get().attemptNumber() > 0) {
                return id;
            }
            if (id % 50_000 == 40_000) {
                throw new IllegalStateException("this attempt dies");
            }
            return -id;
        };
        Column key = udf(wrongThenDead, DataTypes.LongType).apply(ID);

        LocalSpark.Activity activity =
                observe(() -> assertThat(built(range(100_000, 2), key, spec)).isEqualTo(fileOfRange(spec, 100_000)));

        assertThat(activity.failedTasks).hasValue(2);
    }

    @Test
    void trafficIsNineBytesAKeyAndASketchForEachTask() throws Throwable {
        FilterSpec spec = FilterSpec.ofLongs(3_000_000, 0.01);
        int keys = 200_000;

        LocalSpark.Activity activity =
                observe(() -> SparkFilters.build(range(keys, 20), ID, spec).close());

        assertThat(activity.shuffledBytes.get())
                .isBetween(7L * keys, 9L * keys + 20 * SKETCH_BYTES)
                .isLessThan(spec.sizeInBytes());
    }

    @Test
    void aTaskWithManyRowsSendsNoMoreThanTheFilter() throws Throwable {
        FilterSpec spec = FilterSpec.ofLongs(1_000_000, 0.01);

        LocalSpark.Activity activity =
                observe(() -> assertThat(built(range(1_000_000, 1), ID, spec)).isEqualTo(fileOfRange(spec, 1_000_000)));

        assertThat(activity.shuffledBytes.get()).isLessThan(spec.sizeInBytes() * 101 / 100 + SKETCH_BYTES);
    }

    @Test
    void aFilterAboveTheCapOnResultsComesInWavesAndLeavesNothingBehind() throws Throwable {
        FilterSpec spec = FilterSpec.ofLongs(5_000_000, 0.01);
        int shufflesBefore = shuffles();

        LocalSpark.Activity activity =
                observe(() -> SparkFilters.build(range(1000, 2), ID, spec).close());

        assertThat(activity.jobs).hasValueGreaterThan(2);
        assertThat(SPARK.sparkContext().getPersistentRDDs().size()).isZero();
        assertThat(shuffles()).isLessThanOrEqualTo(shufflesBefore);
    }

    private static int shuffles() {
        return ((MapOutputTrackerMaster) SPARK.sparkContext().env().mapOutputTracker())
                .shuffleStatuses()
                .size();
    }
}
