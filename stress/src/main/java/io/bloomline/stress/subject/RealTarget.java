package io.bloomline.stress.subject;

import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import java.util.Arrays;

/** One of the library's filters, used through its public API alone. */
class RealTarget implements Target {
    private static final int BATCH_KEYS = 256;

    private final MembershipFilter filter;

    RealTarget(MembershipFilter filter) {
        this.filter = filter;
    }

    @Override
    public boolean add(long key) {
        return filter.add(key);
    }

    @Override
    public boolean mightContain(long key) {
        return filter.mightContain(key);
    }

    @Override
    public boolean addInBatch(long key) {
        return filter.addAll(new long[] {key, key}, 0, 2, new boolean[2]) > 0;
    }

    @Override
    public boolean isFoundThroughoutBatch(long key) {
        long[] keys = new long[BATCH_KEYS];
        Arrays.fill(keys, key);
        return filter.mightContainAll(keys, 0, keys.length, new boolean[keys.length]) == keys.length;
    }

    @Override
    public boolean remove(long key) {
        return ((CountingBloomFilter) filter).remove(key);
    }

    @Override
    public void unionWith(Target other) {
        ((BloomFilter) filter).unionWith(((RealTarget) other).filter);
    }

    @Override
    public void close() {
        filter.close();
    }
}
