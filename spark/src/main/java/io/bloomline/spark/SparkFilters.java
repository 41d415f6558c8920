package io.bloomline.spark;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.memory.Machine;
import io.bloomline.spark.internal.ClusterBuild;
import io.bloomline.spark.internal.FilterPath;
import io.bloomline.spark.internal.MightContain;
import java.io.IOException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Builds filters from Dataset columns, and looks up columns in them.
 *
 * <pre>{@code
 * SparkFilters.write(optOuts, col("user_id"), FilterSpec.ofLongs(2_000_000_000, 0.01), path);
 * Dataset<Row> candidates = events.filter(SparkFilters.mightContain(spark, path, col("user_id")));
 * }</pre>
 *
 * <p>A filter of long keys takes a {@code TINYINT}, {@code SMALLINT}, {@code INT} or {@code BIGINT} column. A filter of
 * byte keys takes {@code BINARY}, or {@code STRING} under a collation that compares bytes. A path is that of any Hadoop
 * file system, resolved with the session's configuration.
 *
 * <p>A failed job throws Spark's own unchecked exception, or an {@link IOException} around a checked one.
 *
 * <p>The driver and the executors need {@code --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED}. Where it is
 * missing, the call or the task fails with an {@link IllegalStateException} that names the Spark option to set.
 */
public final class SparkFilters {
    private SparkFilters() {}

    /**
     * Builds the filter that one thread would build from the column's non-null values, and writes its file. No JVM
     * needs room for all of it, and only the driver needs to reach the path. The file takes its name once it is whole.
     *
     * @throws IllegalArgumentException before any job starts, if the column does not fit the spec's key type
     * @throws IOException if the write fails, or if a writer has the local file at that path mapped
     */
    public static void write(Dataset<?> data, Column key, FilterSpec spec, String path) throws IOException {
        try (ClusterBuild build = new ClusterBuild(data, key, spec)) {
            FilterPath.of(data.sparkSession(), path).replace(build::transferTo);
        }
    }

    /**
     * Builds the same filter as {@link #write}, into the driver's off-heap memory.
     *
     * @throws IllegalArgumentException before any job starts, if the column does not fit the spec's key type
     */
    public static BloomFilter build(Dataset<?> data, Column key, FilterSpec spec) throws IOException {
        try (ClusterBuild build = new ClusterBuild(data, key, spec)) {
            // The read would find this out only after the cluster had done its work.
            Machine.require(spec.sizeInBytes());
            return BloomFilter.readFrom(build);
        }
    }

    /** Writes a filter's file, with the care of {@link #write}. */
    public static void save(SparkSession spark, MembershipFilter filter, String path) throws IOException {
        FilterPath.of(spark, path).replace(filter::writeTo);
    }

    /** Reads and verifies a plain filter's file into the driver's off-heap memory. */
    public static BloomFilter load(SparkSession spark, String path) throws IOException {
        return FilterPath.of(spark, path).read(BloomFilter::load, BloomFilter::readFrom);
    }

    /**
     * Returns a column that is false where the key is certainly not in the file's filter, null where the key is null,
     * and otherwise true. A key column of the wrong type fails Spark's analysis.
     *
     * <p>Each executor reads the file into one off-heap copy for all its tasks, and drops it once none has used it for
     * {@code spark.bloomline.idleTimeout}, by default 30 seconds. The column stands for the file as it is now: if the
     * file changes, tasks that start later fail rather than answer from old bits, and a new call sees the new file.
     *
     * @throws IOException unless the path holds a sealed plain filter
     */
    public static Column mightContain(SparkSession spark, String path, Column key) throws IOException {
        return MightContain.column(spark, path, key);
    }
}
