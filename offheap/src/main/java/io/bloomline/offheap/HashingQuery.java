package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipQuery;
import io.bloomline.hash.HashedBatch;
import io.bloomline.hash.KeyHasher;
import io.bloomline.offheap.kernel.Census;
import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.kernel.Stage;
import io.bloomline.sizing.Plan;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.DirectBuffer;

/** Brings every form of lookup down to hashes, and cuts batches into stages. */
abstract class HashingQuery implements MembershipQuery {
    final Plan plan;
    final KeyHasher hasher;
    private final boolean openedUnsealed;

    HashingQuery(Plan plan, boolean openedUnsealed) {
        this.plan = plan;
        this.hasher = new KeyHasher(plan);
        this.openedUnsealed = openedUnsealed;
    }

    abstract boolean containsHash(long hash);

    /** Answers at most one stage into {@code found}, from index {@code at}, and counts the trues. */
    abstract int containsHashes(long[] hashes, int from, int count, boolean[] found, int at);

    abstract FilterStats stats(long maxLines);

    abstract boolean isClosed();

    @Override
    public boolean mightContain(long key) {
        return containsHash(hasher.hash(key));
    }

    @Override
    public boolean mightContain(CharSequence key) {
        return containsHash(hasher.hash(key));
    }

    @Override
    public boolean mightContain(byte[] key) {
        return containsHash(hasher.hash(key));
    }

    @Override
    public boolean mightContain(byte[] key, int offset, int length) {
        return containsHash(hasher.hash(key, offset, length));
    }

    @Override
    public boolean mightContain(ByteBuffer key) {
        return containsHash(hasher.hash(key));
    }

    @Override
    public boolean mightContain(DirectBuffer key, int offset, int length) {
        return containsHash(hasher.hash(key, offset, length));
    }

    @Override
    public boolean mightContain(long high, long low) {
        return containsHash(hasher.hash(high, low));
    }

    @Override
    public int mightContainAll(long[] keys, int offset, int length, boolean[] found) {
        checkLongBatch(keys, offset, length);
        checkResults("found", found, length);
        Stage stage = Stage.ofThread();
        int trues = 0;
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(Kernel.STAGE_KEYS, length - done);
            trues += containsHashes(stage.hash(hasher, keys, offset + done, count), 0, count, found, done);
        }
        return trues;
    }

    @Override
    public int mightContainAll(KeyBatch keys, boolean[] found) {
        long[] hashes = checkedHashesOf(keys);
        int length = keys.size();
        checkResults("found", found, length);
        int trues = 0;
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(Kernel.STAGE_KEYS, length - done);
            trues += containsHashes(hashes, done, count, found, done);
        }
        return trues;
    }

    @Override
    public KeyBatch newBatch(int capacity) {
        requireOpen();
        return new HashedBatch(hasher, capacity);
    }

    @Override
    public FilterSpec spec() {
        return plan;
    }

    @Override
    public FilterStats stats() {
        return stats(Census.ALL_LINES);
    }

    @Override
    public FilterStats sampledStats() {
        return stats(Census.SAMPLE_LINES);
    }

    @Override
    public boolean openedUnsealed() {
        return openedUnsealed;
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[" + spec() + (isClosed() ? ", closed]" : "]");
    }

    final void checkLongBatch(long[] keys, int offset, int length) {
        requireOpen();
        hasher.requireLongKeys();
        Objects.checkFromIndexSize(offset, length, keys.length);
    }

    final long[] checkedHashesOf(KeyBatch keys) {
        requireOpen();
        return ((HashedBatch) keys).hashesFor(hasher);
    }

    static void checkResults(String name, boolean[] results, int length) {
        if (Objects.requireNonNull(results, name).length < length) {
            throw new IndexOutOfBoundsException(
                    name + " has length " + results.length + ", but must hold " + length + " results");
        }
    }

    final void requireOpen() {
        if (isClosed()) {
            throw closed();
        }
    }

    static IllegalStateException closed() {
        return new IllegalStateException("the filter is closed");
    }
}
