package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.bytesOf;
import static io.bloomline.spark.LocalSpark.fileOfRange;
import static io.bloomline.spark.LocalSpark.localColumn;
import static io.bloomline.spark.LocalSpark.range;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What may take the place of a good file. */
class PublishTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(10_000, 0.01);
    private static final Column ID = col("id");

    private Path file;
    private byte[] good;

    @BeforeEach
    void publishAGoodFile(@TempDir Path directory) throws IOException {
        good = fileOfRange(SPEC, 10);
        file = Files.write(directory.resolve("live.bloom"), good);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void anOverfilledFilterIsRefused(String scheme) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SparkFilters.write(range(1_000_000, 2), ID, SPEC, scheme + file))
                .withMessageContaining("more than twice")
                .withMessageMatching(".*plan for 1,0\\d\\d,\\d{3} keys.*");

        assertThat(file).hasBinaryContent(good);
        assertThat(file.getParent()).isDirectoryNotContaining(other -> !other.equals(file));
    }

    @Test
    void theLimitIsTwiceThePlannedRateAndRepeatsDoNotCount() throws IOException {
        assertThat(SPEC.falsePositiveRateAt(11_000)).isBetween(0.012, 0.018);
        assertThat(SPEC.falsePositiveRateAt(13_000)).isBetween(0.022, 0.04);

        assertThat(bytesOf(SparkFilters.build(range(200_000, 2), expr("id % 11000"), SPEC)))
                .isEqualTo(fileOfRange(SPEC, 11_000));
        assertThatIllegalArgumentException().isThrownBy(() -> SparkFilters.build(range(13_000, 2), ID, SPEC));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void aFilterWithNoKeysIsWrittenOnlyOnPurpose(String scheme) throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SparkFilters.write(localColumn(DataTypes.LongType), ID, SPEC, scheme + file))
                .withMessageContaining("no keys");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SparkFilters.write(range(10, 2), expr("nullif(id, id)"), SPEC, scheme + file))
                .withMessageContaining("no keys");
        assertThat(file).hasBinaryContent(good);

        try (BloomFilter empty = SparkFilters.build(localColumn(DataTypes.LongType), ID, SPEC)) {
            SparkFilters.save(SPARK, empty, scheme + file);
        }
        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "remote:"})
    void theNewFileHasTheOldOnesPermissions(String scheme) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        SparkFilters.write(range(20, 1), ID, SPEC, scheme + file);

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 20));
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anOlderSaveDoesNotUndoANewerOne() throws Exception {
        try (BloomFilter filter = BloomFilter.allocate(SPEC)) {
            FutureTask<Boolean> newer = new FutureTask<>(() -> {
                filter.add(0);
                SparkFilters.save(SPARK, filter, "remote:" + file);
                return true;
            });
            // The newer save starts once the older has read the bits, and gets a second in which to overtake it.
            MembershipFilter overtaken = (MembershipFilter) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {MembershipFilter.class}, (proxy, method, args) -> {
                        Object result = method.invoke(filter, args);
                        Thread thread = new Thread(newer);
                        thread.start();
                        thread.join(1000);
                        return result;
                    });

            SparkFilters.save(SPARK, overtaken, "remote:" + file);
            newer.get();
        }

        assertThat(file).hasBinaryContent(fileOfRange(SPEC, 1));
    }
}
