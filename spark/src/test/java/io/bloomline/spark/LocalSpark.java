package io.bloomline.spark;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.function.Executable;

/** The one session that all tests share, and what they compare it with. */
public final class LocalSpark {
    /** Two cores, and two attempts for a task. The cap on results makes a filter of a few MiB take several waves. */
    public static final SparkSession SPARK = SparkSession.builder()
            .master("local[2,2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.driver.maxResultSize", "4m")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .config("spark.hadoop.fs.remote.impl", RemoteFileSystem.class.getName())
            .config("spark.hadoop.fs.store.impl", ObjectStore.class.getName())
            .config("spark.sql.extensions", BloomlineExtensions.class.getName())
            .getOrCreate();

    private LocalSpark() {}

    /** The column {@code id}, from 0. */
    public static Dataset<Long> range(long count, int partitions) {
        return SPARK.range(0, count, 1, partitions);
    }

    /** The column {@code id}, as data that the optimizer evaluates on the driver. */
    static Dataset<Row> localColumn(DataType type, Object... values) {
        List<Row> rows = Arrays.stream(values).map(RowFactory::create).toList();
        return SPARK.createDataFrame(rows, new StructType().add("id", type));
    }

    /** Spark would otherwise hide code that does not compile, by interpreting. */
    static SparkSession sessionThatEvaluatesBy(String mode) {
        SparkSession session = SPARK.newSession();
        session.conf().set("spark.sql.codegen.wholeStage", mode.equals("CODEGEN_ONLY"));
        session.conf().set("spark.sql.codegen.factoryMode", mode);
        session.conf().set("spark.sql.codegen.fallback", false);
        return session;
    }

    static List<Object> values(Dataset<?> data, Column column) {
        return data.select(column).collectAsList().stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** The file that one thread writes. */
    static byte[] fileOf(FilterSpec spec, Consumer<BloomFilter> adds) throws IOException {
        BloomFilter filter = BloomFilter.allocate(spec);
        adds.accept(filter);
        return bytesOf(filter);
    }

    static byte[] fileOfRange(FilterSpec spec, long count) throws IOException {
        return fileOf(spec, filter -> LongStream.range(0, count).forEach(filter::add));
    }

    /** Also closes the filter. */
    static byte[] bytesOf(BloomFilter filter) throws IOException {
        try (filter) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            filter.writeTo(out);
            return out.toByteArray();
        }
    }

    static Activity observe(Executable work) throws Throwable {
        Activity activity = new Activity();
        SPARK.sparkContext().listenerBus().waitUntilEmpty();
        SPARK.sparkContext().addSparkListener(activity);
        try {
            work.execute();
            SPARK.sparkContext().listenerBus().waitUntilEmpty();
        } finally {
            SPARK.sparkContext().removeSparkListener(activity);
        }
        return activity;
    }

    /** What Spark reports having done. */
    static final class Activity extends SparkListener {
        final AtomicInteger jobs = new AtomicInteger();
        final AtomicInteger failedTasks = new AtomicInteger();
        final AtomicLong shuffledBytes = new AtomicLong();

        @Override
        public void onJobStart(SparkListenerJobStart job) {
            jobs.incrementAndGet();
        }

        @Override
        public void onTaskEnd(SparkListenerTaskEnd task) {
            if (task.taskInfo().successful()) {
                shuffledBytes.addAndGet(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
            } else {
                failedTasks.incrementAndGet();
            }
        }
    }
}
