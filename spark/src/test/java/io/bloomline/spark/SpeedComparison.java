package io.bloomline.spark;

import static org.apache.spark.sql.functions.col;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** What compare-speed.sh submits: times both builds in turn, from a Dataset to a filter on the driver. */
public final class SpeedComparison {
    private static final long KEYS = 100_000_000;
    private static final double RATE = 0.01;
    private static final long WARM_UP_KEYS = 10_000_000;
    private static final long PROBES = 1_000_000;

    private SpeedComparison() {}

    /** Each argument is the number of input partitions for one round. */
    public static void main(String[] args) throws IOException {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            // Left at their defaults, these cap Spark's filter far below the size that the rate needs.
            spark.conf().set("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", KEYS);
            spark.conf().set("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 20 * KEYS);
            timeSpark(spark.range(0, WARM_UP_KEYS, 1, 2), WARM_UP_KEYS);
            timeBloomline(spark.range(0, WARM_UP_KEYS, 1, 2), WARM_UP_KEYS);

            for (String partitions : args) {
                Dataset<Long> data = spark.range(0, KEYS, 1, Integer.parseInt(partitions));
                Result theirs = timeSpark(data, KEYS);
                Result ours = timeBloomline(data, KEYS);
                System.out.printf(
                        "%s partitions: stat().bloomFilter %s; Bloomline %s; %.1fx%n",
                        partitions, theirs, ours, theirs.seconds / ours.seconds);
            }
        }
    }

    private static Result timeSpark(Dataset<Long> data, long keys) {
        long start = start();
        var filter = data.stat().bloomFilter("id", keys, RATE);
        return finish(start, keys, filter.bitSize(), filter::mightContainLong);
    }

    private static Result timeBloomline(Dataset<Long> data, long keys) throws IOException {
        long start = start();
        try (BloomFilter filter = SparkFilters.build(data, col("id"), FilterSpec.ofLongs(keys, RATE))) {
            return finish(start, keys, filter.spec().bits(), filter::mightContain);
        }
    }

    /** Neither side pays for the other's garbage. */
    private static long start() {
        System.gc();
        return System.nanoTime();
    }

    private static Result finish(long start, long keys, long bits, LongPredicate filter) {
        double seconds = (System.nanoTime() - start) / 1e9;
        if (!LongStream.range(0, PROBES).map(i -> i * (keys / PROBES)).allMatch(filter)) {
            throw new AssertionError("a key is missing");
        }
        long falsePositives =
                LongStream.range(keys, keys + PROBES).filter(filter).count();
        return new Result(seconds, (double) bits / keys, (double) falsePositives / PROBES);
    }

    private record Result(double seconds, double bitsPerKey, double rate) {
        @Override
        public String toString() {
            return "%.2f s, %.1f bits a key, rate %.2f%%".formatted(seconds, bitsPerKey, 100 * rate);
        }
    }
}
