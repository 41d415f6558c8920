package io.bloomline.bench.library;

import io.bloomline.KeyBatch;
import io.bloomline.MembershipQuery;
import org.jspecify.annotations.Nullable;

/** What one thread reuses from batch to batch. */
public final class BatchScratch {
    /** The keys in each batch call. */
    public static final int KEYS = 1000;

    final boolean[] answers = new boolean[KEYS];
    private @Nullable KeyBatch batch;

    KeyBatch emptyBatch(MembershipQuery filter) {
        if (batch == null) {
            batch = filter.newBatch(KEYS);
        }
        return batch.clear();
    }
}
