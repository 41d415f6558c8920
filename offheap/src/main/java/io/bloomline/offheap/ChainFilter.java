package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.batch.Stage;
import io.bloomline.offheap.chain.Chain;
import io.bloomline.offheap.file.SnapshotWriter;
import java.io.IOException;
import java.io.OutputStream;

/** A filter over a chain of generations. */
abstract class ChainFilter extends HashingFilter {
    final Chain chain;

    /** Zero for a filter that never forgets. */
    final long windowMillis;

    ChainFilter(FilterSpec plan, Chain chain, long windowMillis) {
        super(plan, false);
        this.chain = chain;
        this.windowMillis = windowMillis;
    }

    abstract long now();

    @Override
    final boolean containsHash(long hash) {
        return chain.contains(hash, now());
    }

    @Override
    final int containsHashes(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        return chain.containsAll(hashes, from, count, found, at, stage, now());
    }

    @Override
    final boolean addHash(long hash) {
        return chain.add(hash, now());
    }

    @Override
    final int addHashes(long[] hashes, int from, int count, boolean[] isNew, int at, Stage stage) {
        return chain.addAll(hashes, from, count, isNew, at, stage, now());
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        chain.read(now(), live -> SnapshotWriter.writeChain(out, spec, chain.ceiling(), windowMillis, live));
    }

    @Override
    final boolean isClosed() {
        return chain.isClosed();
    }

    @Override
    public void close() {
        chain.close();
    }
}
