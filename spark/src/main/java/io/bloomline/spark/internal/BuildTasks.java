package io.bloomline.spark.internal;

import io.bloomline.hash.KeyHasher;
import io.bloomline.sizing.Plan;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** The two stages of a build. A task's only effect is its output, so retries and speculation change nothing. */
record BuildTasks(ShippedSpec spec, DataType keyType, int shardBytes) implements Serializable {
    /** What all of an executor's tasks may hold back. Spark by default leaves two fifths of the heap to user code. */
    private static final AtomicLong SPARE_HEAP =
            new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

    Iterator<Tuple2<Integer, byte[]>> route(Iterator<InternalRow> rows) {
        JvmFlag.requireOnExecutor();
        Plan plan = spec.plan();
        return new Router(
                rows,
                KeyColumns.rowHasher(new KeyHasher(plan), keyType),
                plan.linesPerKey(),
                new Shards(plan.layout(), shardBytes),
                reserveForTask(plan.sizeInBytes()));
    }

    Iterator<byte[]> assemble(int shard, Iterator<Tuple2<Integer, byte[]>> messages) {
        JvmFlag.requireOnExecutor();
        return List.of(Router.assemble(new Shards(spec.plan().layout(), shardBytes), shard, messages))
                .iterator();
    }

    private static boolean reserveForTask(long bytes) {
        if (SPARE_HEAP.getAndUpdate(spare -> spare < bytes ? spare : spare - bytes) < bytes) {
            return false;
        }
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> SPARE_HEAP.addAndGet(bytes));
        return true;
    }
}
