package io.bloomline.spark.internal;

import static org.apache.spark.sql.functions.col;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.offheap.file.FormatDescriptor;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.spark.ContextCleaner;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.reflect.ClassTag;

/**
 * The bytes of a filter's file, built by the cluster when they are first read. One shuffle brings each key's touches to
 * the tasks that own their shards. The driver then fetches the shards in order, a wave at a time, and adds the seal.
 */
public final class ClusterBuild extends InputStream {
    /** Smaller shards would cost more in tasks than they gain in parallelism. */
    private static final long MIN_SHARD_BYTES = 1 << 20;

    /** A shard is a task's result, which must fit Kryo's buffer: 64 MiB by default. */
    private static final long MAX_SHARD_BYTES = 32 << 20;

    /** Enough that a shard of a middling filter stays in a processor's cache. */
    private static final int MIN_SHARDS = 32;

    private final Dataset<Row> keys;
    private final BuildTasks tasks;
    private final int shardCount;
    private final int shardsPerWave;
    private final CRC32C checksum = new CRC32C();
    private final Queue<ByteBuffer> unread = new ArrayDeque<>();
    private @Nullable JavaRDD<byte[]> shards;
    private int shuffleId;
    private int fetched;

    /** Checks the column against the spec, and starts no job. */
    public ClusterBuild(Dataset<?> data, Column key, FilterSpec spec) {
        JvmFlag.requireOnDriver();
        Plan plan = Plan.of(spec);
        keys = keysOf(data, key, plan.keyType());

        SparkContext context = data.sparkSession().sparkContext();
        long waveBytes = waveBytes(context);
        long evenShare = plan.sizeInBytes() / Math.max(MIN_SHARDS, context.defaultParallelism());
        long wanted = Math.min(Math.max(evenShare, MIN_SHARD_BYTES), Math.min(MAX_SHARD_BYTES, waveBytes));
        int shardBytes = (int) Math.max(Layout.LINE_BYTES, Long.highestOneBit(wanted));
        tasks = new BuildTasks(ShippedSpec.of(plan), keys.schema().fields()[0].dataType(), shardBytes);
        shardCount = new Shards(plan.layout(), shardBytes).count();
        shardsPerWave = (int) Math.max(1, waveBytes / shardBytes);
        unread.add(ByteBuffer.wrap(tasks.spec().header()));
    }

    private static Dataset<Row> keysOf(Dataset<?> data, Column key, KeyType keyType) {
        Dataset<Row> selected = data.select(key);
        if (selected.schema().size() != 1) {
            throw new IllegalArgumentException(
                    "the key must be one column, but is " + selected.schema().size());
        }
        DataType type = selected.schema().fields()[0].dataType();
        KeyColumns.mismatch(type, keyType).ifPresent(reason -> {
            throw new IllegalArgumentException(reason);
        });
        return keyType == KeyType.LONG ? selected.toDF("key").select(col("key").cast(DataTypes.LongType)) : selected;
    }

    /** A result is in the driver's heap several times over while it is decoded, and Spark caps a job's results. */
    private static long waveBytes(SparkContext context) {
        long heapShare = Runtime.getRuntime().maxMemory() / 8;
        long maxResults = context.getConf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
        return maxResults == 0 ? heapShare : Math.min(heapShare, maxResults / 2);
    }

    private JavaRDD<byte[]> startShards() {
        // Given the true classes, Spark picks the serializer that lets its shuffle sort records without decoding them.
        JavaPairRDD<Integer, byte[]> messages = new JavaPairRDD<>(
                keys.queryExecution()
                        .toRdd()
                        .toJavaRDD()
                        .mapPartitionsToPair(tasks::route)
                        .rdd(),
                ClassTag.apply(int.class),
                ClassTag.apply(byte[].class));
        JavaPairRDD<Integer, byte[]> delivered = messages.partitionBy(new HashPartitioner(shardCount));
        shuffleId = ((ShuffleDependency<?, ?, ?>) delivered.rdd().dependencies().head()).shuffleId();
        JavaRDD<byte[]> built =
                delivered.mapPartitionsWithIndex(tasks::assemble, false).setName("Bloomline shards");
        shards = built;
        if (shardCount > shardsPerWave) {
            // Left to the waves, the shards would be built a few at a time while the rest of the cluster stood idle.
            built.persist(StorageLevel.DISK_ONLY()).count();
        }
        return built;
    }

    private void fetchWave() {
        int end = (int) Math.min(shardCount, (long) fetched + shardsPerWave);
        JavaRDD<byte[]> source = shards == null ? startShards() : shards;
        for (List<byte[]> result :
                source.collectPartitions(IntStream.range(fetched, end).toArray())) {
            checksum.update(result.get(0));
            unread.add(ByteBuffer.wrap(result.get(0)));
        }
        fetched = end;
        if (fetched == shardCount) {
            unread.add(
                    ByteBuffer.wrap(FormatDescriptor.encodeSeal(FormatDescriptor.sealOf((int) checksum.getValue()))));
        }
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (unread.isEmpty() && fetched < shardCount) {
            try {
                fetchWave();
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                // Scala throws checked exceptions, SparkException among them, without declaring them.
                if (e instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw new IOException("the filter could not be built: " + e.getMessage(), e);
            }
        }
        ByteBuffer part = unread.peek();
        if (part == null) {
            return -1;
        }
        int count = Math.min(length, part.remaining());
        if (!part.get(target, offset, count).hasRemaining()) {
            unread.remove();
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /** The inherited method makes a system call for every 8 KiB. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        byte[] chunk = new byte[Memory.CHUNK_BYTES];
        long total = 0;
        for (int count = read(chunk); count >= 0; count = read(chunk)) {
            out.write(chunk, 0, count);
            total += count;
        }
        return total;
    }

    /** Frees the executors' disks of the shards and the shuffle, which would otherwise wait for the driver's GC. */
    @Override
    public void close() {
        if (shards != null && !shards.context().isStopped()) {
            shards.unpersist(false);
            // This shuffle alone: those that made the input may serve the caller again.
            Option<ContextCleaner> cleaner = shards.context().cleaner();
            if (cleaner.isDefined()) {
                cleaner.get().doCleanupShuffle(shuffleId, false);
            }
        }
        shards = null;
    }
}
