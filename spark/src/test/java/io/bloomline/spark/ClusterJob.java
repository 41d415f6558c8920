package io.bloomline.spark;

import static org.apache.spark.sql.functions.col;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;

/** What cluster-check.sh submits: writes a filter of the longs from 0, and then queries it on the one executor. */
public final class ClusterJob {
    private static final int PARTITIONS = 8;
    private static final int POLLS = 180;

    private ClusterJob() {}

    /** The arguments are the path, the number of keys, and the filter's capacity and rate. */
    public static void main(String[] args) throws IOException, InterruptedException {
        String path = args[0];
        long keys = Long.parseLong(args[1]);
        FilterSpec spec = FilterSpec.ofLongs(Long.parseLong(args[2]), Double.parseDouble(args[3]));
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            long start = System.nanoTime();
            SparkFilters.write(spark.range(0, keys, 1, PARTITIONS), col("id"), spec, path);
            System.out.printf("wrote %,d bytes in %.1f s%n", spec.sizeInBytes(), (System.nanoTime() - start) / 1e9);

            long before = executorMemory(spark);
            Column present = SparkFilters.mightContain(spark, path, col("id"));
            long found = spark.range(0, keys, 1, PARTITIONS).filter(present).count();
            require(found == keys, "mightContain found " + found + " of " + keys + " keys");

            long copies = Math.round((double) (executorMemory(spark) - before) / spec.sizeInBytes());
            require(copies == 1, "copies that the executor holds after " + PARTITIONS + " tasks: " + copies);
            boolean freed = false;
            for (int poll = 0; poll < POLLS && !freed; poll++) {
                Thread.sleep(500);
                freed = executorMemory(spark) - before < spec.sizeInBytes() / 2;
            }
            require(freed, "the idle executor " + (freed ? "gave its copy back" : "kept its copy"));
        }
    }

    /** The executor's resident memory, as Linux counts it. */
    private static long executorMemory(SparkSession spark) {
        List<String> status = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of("/proc/self/status"), 1)
                .flatMap(file -> Files.readAllLines(Path.of(file)).iterator())
                .filter(line -> line.startsWith("RssAnon:"))
                .collect();
        return Long.parseLong(status.get(0).replaceAll("\\D", "")) * 1024;
    }

    private static void require(boolean holds, String finding) {
        if (!holds) {
            throw new AssertionError(finding);
        }
        System.out.println(finding);
    }
}
