package io.bloomline.bench.library;

import io.bloomline.bench.keys.KeyMaker;
import org.jspecify.annotations.Nullable;

/**
 * A library's calls for one key form. The filter and the keys are parameters rather than captured fields, so that a
 * timing loop keeps them in registers, and the JIT compiler reduces each of these to the bare library call.
 */
public record Calls<F, K>(
        KeyMaker<K> keys,
        Single<F, K> add,
        Single<F, K> lookup,
        @Nullable Batches<F, K> batches) {
    /** A call with the key at {@code index}. An add that tells nothing answers true. */
    @FunctionalInterface
    public interface Single<F, K> {
        boolean call(F filter, K keys, int index);
    }

    /** A call with a range of keys, which counts the trues. */
    @FunctionalInterface
    public interface Batch<F, K> {
        int call(F filter, K keys, int from, int count, BatchScratch scratch);
    }

    public record Batches<F, K>(Batch<F, K> add, Batch<F, K> lookup) {}

    static <F, K> Calls<F, K> of(KeyMaker<K> keys, Single<F, K> add, Single<F, K> lookup) {
        return new Calls<>(keys, add, lookup, null);
    }

    public Batches<F, K> requireBatches() {
        if (batches == null) {
            throw new OutOfReach("has no batch calls");
        }
        return batches;
    }
}
