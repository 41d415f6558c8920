package io.bloomline.offheap;

import io.bloomline.FilterStats;
import io.bloomline.batch.Stage;

/** Keeps a read-only mapping's filter out of reach, since a CAS on such a mapping would crash the JVM. */
final class ReadOnlyFilter extends HashingQuery {
    final BloomFilter filter;

    ReadOnlyFilter(BloomFilter filter) {
        super(filter.spec, filter.openedUnsealed());
        this.filter = filter;
    }

    @Override
    boolean containsHash(long hash) {
        return filter.containsHash(hash);
    }

    @Override
    int containsHashes(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        return filter.containsHashes(hashes, from, count, found, at, stage);
    }

    @Override
    FilterStats stats(long maxLines) {
        return filter.stats(maxLines);
    }

    @Override
    boolean isClosed() {
        return filter.isClosed();
    }

    @Override
    public void close() {
        filter.close();
    }
}
