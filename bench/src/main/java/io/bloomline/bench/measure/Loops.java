package io.bloomline.bench.measure;

import io.bloomline.bench.library.BatchScratch;
import io.bloomline.bench.library.Calls;

/**
 * The timed loops, the same for every library. A fork loads one library, so each call site here sees one target and is
 * inlined. That is why adds and lookups do not share a loop, and why nothing but a timing may use these.
 */
final class Loops {
    /** Enough keys for JMH's two clock readings around them to vanish. */
    static final int CHUNK = 5000;

    private Loops() {}

    static <F, K> int lookUp(Calls.Single<F, K> lookup, F filter, K keys, int from, int to) {
        int found = 0;
        for (int i = from; i < to; i++) {
            if (lookup.call(filter, keys, i)) {
                found++;
            }
        }
        return found;
    }

    /** The store keeps the compiler from turning the branch into arithmetic, as it may where answers are counted. */
    static <F, K> int select(Calls.Single<F, K> lookup, F filter, K keys, int from, int to, int[] selected) {
        int found = 0;
        for (int i = from; i < to; i++) {
            if (lookup.call(filter, keys, i)) {
                selected[found++] = i;
            }
        }
        return found;
    }

    static <F, K> int add(Calls.Single<F, K> add, F filter, K keys, int from, int to) {
        int added = 0;
        for (int i = from; i < to; i++) {
            if (add.call(filter, keys, i)) {
                added++;
            }
        }
        return added;
    }

    static <F, K> int inBatches(Calls.Batch<F, K> batch, F filter, K keys, int from, int to, BatchScratch scratch) {
        int trues = 0;
        for (int at = from; at < to; at += BatchScratch.KEYS) {
            trues += batch.call(filter, keys, at, Math.min(BatchScratch.KEYS, to - at), scratch);
        }
        return trues;
    }
}
