package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.batch.Stage;
import io.bloomline.offheap.chain.Chain;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.chain.GenerationPlan;
import io.bloomline.offheap.format.GenerationRecord;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.Snapshot;
import io.bloomline.offheap.format.SnapshotWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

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
        chain.read(now(), live -> {
            List<GenerationRecord> records = recordsOf(live);
            SnapshotWriter writer = new SnapshotWriter(out, headerOf(records));
            for (int i = 0; i < records.size(); i++) {
                writer.write(records.get(i))
                        .write(
                                live.get(i).clearedBits(),
                                records.get(i).layout().sizeInBytes());
            }
            writer.seal();
        });
    }

    @Override
    public long savedSizeInBytes() {
        long[] size = new long[1];
        try {
            chain.read(now(), live -> size[0] = headerOf(recordsOf(live)).fileBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return size[0];
    }

    private Header headerOf(List<GenerationRecord> records) {
        return Header.ofChain(spec, chain.ceiling(), windowMillis, records);
    }

    private static List<GenerationRecord> recordsOf(List<Generation> generations) {
        return generations.stream()
                .map(each -> new GenerationRecord(
                        each.plan().layout(), each.plan().capacity(), each.openedAt(), each.youngest()))
                .toList();
    }

    static List<Generation> generationsOf(Snapshot snapshot) {
        List<Generation> generations = new ArrayList<>();
        for (GenerationRecord each : snapshot.generations()) {
            generations.add(Generation.restore(
                    new GenerationPlan(each.capacity(), each.layout()),
                    snapshot.arrays().get(generations.size()),
                    each.openedAt(),
                    each.lastAdd()));
        }
        return generations;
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
