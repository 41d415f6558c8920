package io.bloomline.spark.internal;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.range;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.spark.RemoteFileSystem;
import io.bloomline.spark.SparkFilters;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExecutorCopyTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(200_000, 1e-6);
    private static final String IDLE_TIMEOUT = "spark.bloomline.idleTimeout";

    private String path;

    @BeforeEach
    void writeFilter(@TempDir Path directory) throws IOException {
        path = RemoteFileSystem.pathOf(directory.resolve("keys.bloom"));
        SparkFilters.write(range(10, 1), col("id"), SPEC, path);
    }

    @AfterEach
    void restoreTimeout() {
        SPARK.conf().unset(IDLE_TIMEOUT);
    }

    private Dataset<Long> query() throws IOException {
        return range(100, 8).filter(SparkFilters.mightContain(SPARK, path, col("id")));
    }

    private long copies() throws IOException {
        return ExecutorCopy.countOf(PinnedFile.pin(SPARK, path).uri());
    }

    private static boolean isOpen(MembershipQuery filter) {
        try {
            return filter.mightContain(0);
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    @Test
    void allTasksAndQueriesShareOneRead() throws IOException {
        SPARK.conf().set(IDLE_TIMEOUT, "1h");
        long before = RemoteFileSystem.bytesRead();

        assertThat(query().count()).isEqualTo(10);
        assertThat(query().count()).isEqualTo(10);

        assertThat(RemoteFileSystem.bytesRead() - before).isBetween(SPEC.sizeInBytes(), SPEC.sizeInBytes() * 3 / 2);
    }

    @Test
    void aNewVersionTakesThePlaceOfTheOld() throws IOException {
        SPARK.conf().set(IDLE_TIMEOUT, "1h");
        assertThat(query().count()).isEqualTo(10);

        SparkFilters.write(range(20, 1), col("id"), SPEC, path);

        assertThat(query().count()).isEqualTo(20);
        assertThat(copies()).isOne();
    }

    @Test
    @Timeout(30)
    void aCopyStaysWhileItHasAUserAndIsThenClosed() throws Exception {
        SPARK.conf().set(IDLE_TIMEOUT, "0");
        PinnedFile file = PinnedFile.pin(SPARK, path);
        ExecutorCopy held = ExecutorCopy.acquire(file);
        MembershipQuery filter = held.filter(file);
        Dataset<Long> query = query();

        assertThat(query.count()).isEqualTo(10);
        assertThat(copies()).isOne();

        held.release(0);
        while (isOpen(filter)) {
            Thread.sleep(10);
        }
        assertThat(copies()).isZero();
        assertThat(query.count()).isEqualTo(10);
    }
}
