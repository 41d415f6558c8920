package io.bloomline.spark.internal;

import io.bloomline.offheap.file.FilterKind;
import io.bloomline.offheap.file.Snapshot;
import io.bloomline.offheap.file.SnapshotReader;
import io.bloomline.offheap.kernel.Kernel;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's one copy of a version of a file. It is loaded for its first user and dropped some time after its last.
 * Dropping leaves the freeing to the collector, so a thread that outlives its task can never read freed memory.
 */
final class ExecutorCopy {
    /** An idle executor may never collect, so a copy this large is worth a pause. Smaller ones wait for the next. */
    private static final long COLLECT_FROM_BYTES = 64L << 20;

    /** Its lock also guards each copy's {@link #users} and {@link #acquisitions}. */
    private static final Map<Key, ExecutorCopy> COPIES = new HashMap<>();

    private final Key key;
    private int users;
    private long acquisitions;
    private volatile @Nullable Kernel kernel;

    private ExecutorCopy(Key key) {
        this.key = key;
    }

    /** Counts a user in, who must {@link #release} the copy. The file is asked each time, so no copy is ever stale. */
    static ExecutorCopy acquire(PinnedFile file) throws IOException {
        Key key = new Key(file.uri(), file.requireUnchanged());
        synchronized (COPIES) {
            ExecutorCopy copy = COPIES.computeIfAbsent(key, ExecutorCopy::new);
            copy.users++;
            copy.acquisitions++;
            return copy;
        }
    }

    /** The number of this JVM's copies of the file. */
    static long countOf(URI uri) {
        synchronized (COPIES) {
            return COPIES.keySet().stream().filter(key -> key.uri.equals(uri)).count();
        }
    }

    /** The first caller loads the file while the others wait. If it fails, the next one tries. */
    synchronized Kernel kernel(PinnedFile file) throws IOException {
        Kernel loaded = kernel;
        if (loaded == null) {
            dropIdleVersions();
            Snapshot snapshot = file.locate()
                    .read(
                            path -> SnapshotReader.load(path, FilterKind.PLAIN),
                            in -> SnapshotReader.read(in, FilterKind.PLAIN));
            try {
                if (snapshot.unsealed() || !file.requireUnchanged().equals(key.version)) {
                    throw file.changed();
                }
            } catch (IOException e) {
                snapshot.bits().freeUnshared();
                throw e;
            }
            loaded = Kernel.of(snapshot.header().spec().layout(), snapshot.bits());
            kernel = loaded;
        }
        return loaded;
    }

    void release(long idleMillis) {
        synchronized (COPIES) {
            if (--users == 0) {
                long seen = acquisitions;
                CompletableFuture.delayedExecutor(idleMillis, TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> dropIfIdleSince(seen));
            }
        }
    }

    /** Makes room: nobody can acquire an earlier version of this file again. */
    private void dropIdleVersions() {
        Map<ExecutorCopy, Long> earlier = new HashMap<>();
        synchronized (COPIES) {
            COPIES.values().stream()
                    .filter(copy -> copy.key.uri.equals(key.uri))
                    .forEach(copy -> earlier.put(copy, copy.acquisitions));
        }
        earlier.forEach(ExecutorCopy::dropIfIdleSince);
    }

    private void dropIfIdleSince(long seen) {
        synchronized (COPIES) {
            if (users > 0 || acquisitions != seen || !COPIES.remove(key, this)) {
                return;
            }
        }
        if (abandon() >= COLLECT_FROM_BYTES) {
            System.gc();
        }
    }

    /** Returns the bytes let go of. A method of its own, so that no frame holds the memory during the collection. */
    private long abandon() {
        Kernel loaded = kernel;
        kernel = null;
        if (loaded == null) {
            return 0;
        }
        loaded.memory().abandon();
        return loaded.memory().size();
    }

    private record Key(URI uri, FilterPath.Version version) {}
}
