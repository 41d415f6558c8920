package io.bloomline.spark.internal;

import io.bloomline.hash.KeyHasher;
import io.bloomline.offheap.kernel.Kernel;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** One task's use of a filter, from its first key to its end. Each task deserializes an instance of its own. */
public final class Lookup implements Serializable {
    private static final long serialVersionUID = 1L;

    private final PinnedFile file;

    // A race would at worst attach twice, since the record's fields are final.
    private transient @Nullable Attached attached;

    Lookup(PinnedFile file) {
        this.file = file;
    }

    public boolean containsLong(long key) {
        Attached filter = attached();
        return filter.kernel.contains(filter.hasher.hash(key));
    }

    public boolean contains(Object key) {
        Attached filter = attached();
        return filter.kernel.contains(KeyColumns.hash(filter.hasher, key));
    }

    private Attached attached() {
        Attached filter = attached;
        return filter == null ? attach() : filter;
    }

    private Attached attach() {
        JvmFlag.requireOnExecutor();
        TaskContext task = TaskContext.get();
        try {
            ExecutorCopy copy = ExecutorCopy.acquire(file);
            try {
                Attached filter = new Attached(new KeyHasher(file.plan()), copy.kernel(file));
                attached = filter;
                return filter;
            } finally {
                releaseAfter(task, copy);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private void releaseAfter(@Nullable TaskContext task, ExecutorCopy copy) {
        if (task == null) {
            // The optimizer evaluates small local data on the driver. The kernel stays valid for as long as it is held.
            copy.release(file.idleMillis());
            return;
        }
        task.addTaskCompletionListener((TaskCompletionListener) ended -> {
            attached = null;
            copy.release(file.idleMillis());
        });
    }

    private record Attached(KeyHasher hasher, Kernel kernel) {}
}
