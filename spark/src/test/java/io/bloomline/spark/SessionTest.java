package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.bytesOf;
import static io.bloomline.spark.LocalSpark.fileOfRange;
import static io.bloomline.spark.LocalSpark.range;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way to build sees the rows, the settings and the observers that {@code collect} would. */
class SessionTest {
    private static final int KEYS = 1000;
    private static final FilterSpec SPEC = FilterSpec.ofLongs(KEYS, 1e-9);

    @TempDir
    Path directory;

    enum Entry {
        BUILD,
        WRITE,
        DATA_SOURCE,
        DATA_SOURCE_THAT_SIZES_ITSELF
    }

    private void assertBuildsAllKeys(Entry entry, Dataset<Row> ids) throws IOException {
        String path = directory.resolve("keys.bloom").toString();
        switch (entry) {
            case BUILD -> Files.write(Path.of(path), bytesOf(SparkFilters.build(ids, col("id"), SPEC)));
            case WRITE -> SparkFilters.write(ids, col("id"), SPEC, path);
            case DATA_SOURCE ->
                ids.write().format("bloomline").option("expectedKeys", KEYS).save(path);
            default -> ids.write().format("bloomline").save(path);
        }
        try (BloomFilter filter = BloomFilter.load(Path.of(path))) {
            assertThat(IntStream.range(0, KEYS).filter(filter::mightContain).count())
                    .isEqualTo(KEYS);
            assertThat(bytesOf(filter)).isEqualTo(fileOfRange(filter.spec(), KEYS));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCsvFileIsParsedByTheSessionsRules(Entry entry) throws IOException {
        Path csv = Files.writeString(
                directory.resolve("times.csv"),
                IntStream.range(0, KEYS)
                        .mapToObj(id -> id + ",2024-05-06 07:08:09" + (id % 2 == 0 ? ".123\n" : "\n"))
                        .collect(joining()));
        SparkSession lenient = SPARK.newSession();
        lenient.conf().set("spark.sql.legacy.timeParserPolicy", "LEGACY");
        Dataset<Row> ids = lenient.read()
                .schema("id bigint, at timestamp")
                .option("timestampFormat", "yyyy-MM-dd HH:mm:ss")
                .csv(csv.toString())
                .filter("at > timestamp'2024-01-01'")
                .select("id");

        assertThat(ids.collectAsList()).hasSize(KEYS);
        assertBuildsAllKeys(entry, ids);
    }

    @ParameterizedTest
    @EnumSource
    void tasksGetEverySettingAndTheCallersJobGroup(Entry entry) throws IOException {
        SparkSession session = SPARK.newSession();
        session.conf().set("spark.test.setting", "set");
        UDF1<Long, Long> nullUnlessSet = id -> SQLConf.get().contains("spark.test.setting")
                        && "nightly".equals(TaskContext.get().getLocalProperty("spark.jobGroup.id"))
                ? id
                : null;
        Dataset<Row> ids = session.range(0, KEYS, 1, 2)
                .select(udf(nullUnlessSet, DataTypes.LongType).apply(col("id")).as("id"))
                .repartition(2);

        SPARK.sparkContext().setJobGroup("nightly", "", false);
        try {
            assertBuildsAllKeys(entry, ids);
        } finally {
            SPARK.sparkContext().clearJobGroup();
        }
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(120)
    void anObservationCompletesAndSeesEachRowOnce(Entry entry) throws Exception {
        Observation observation = new Observation();

        assertBuildsAllKeys(entry, range(KEYS, 2).toDF().observe(observation, expr("count(*) as rows")));

        assertThat(observation.getAsJava()).containsEntry("rows", (long) KEYS);
    }
}
