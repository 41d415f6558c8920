package io.bloomline.spark.internal;

import io.bloomline.hash.Mixer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Turns one task's rows into messages for the shards. A message under the key {@code shard} is a run of touches, and
 * one under {@code shard + shards.count()} is the shard's bits, so the key modulo the count is always the addressee.
 *
 * <p>A task that may hold the filter's size in memory keeps each shard's touches until they outweigh the shard, and
 * from then on sets bits instead. It so sends whichever form is smaller. Any other task sends touches as it goes.
 */
final class Router implements Iterator<Tuple2<Integer, byte[]>> {
    /** All of a task's open runs together. Reached only by filters of gigabytes. */
    private static final int OPEN_RUNS_BYTES = 32 << 20;

    /** Long enough to hide the shuffle's cost for each record. */
    private static final int MAX_RUN_BYTES = 64 << 10;

    private final Iterator<InternalRow> rows;
    private final ToLongFunction<InternalRow> hasher;
    private final int touchesPerKey;
    private final Shards shards;
    private final boolean mayHold;
    private final int runBytes;
    private final Outbox[] outboxes;
    private final Queue<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
    private int finishedOutboxes;

    Router(
            Iterator<InternalRow> rows,
            ToLongFunction<InternalRow> hasher,
            int touchesPerKey,
            Shards shards,
            boolean mayHold) {
        this.rows = rows;
        this.hasher = hasher;
        this.touchesPerKey = touchesPerKey;
        this.shards = shards;
        this.mayHold = mayHold;
        int share = Math.min(OPEN_RUNS_BYTES / shards.count(), Math.min(MAX_RUN_BYTES, shards.lengthOf(0)));
        runBytes = Math.max(Long.BYTES, Integer.highestOneBit(share));
        outboxes = new Outbox[shards.count()];
        Arrays.setAll(outboxes, Outbox::new);
    }

    /** Builds a shard from all the messages to it. Their order, and repeats, make no difference. */
    static byte[] assemble(Shards shards, int shard, Iterator<Tuple2<Integer, byte[]>> messages) {
        byte[] bits = new byte[shards.lengthOf(shard)];
        while (messages.hasNext()) {
            Tuple2<Integer, byte[]> message = messages.next();
            if (message._1() == shard) {
                shards.apply(message._2(), message._2().length, bits);
            } else {
                Shards.unite(message._2(), bits);
            }
        }
        return bits;
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && finishedOutboxes == 0 && rows.hasNext()) {
            InternalRow row = rows.next();
            if (!row.isNullAt(0)) {
                route(hasher.applyAsLong(row));
            }
        }
        while (ready.isEmpty() && finishedOutboxes < outboxes.length) {
            outboxes[finishedOutboxes++].finish();
        }
        return !ready.isEmpty();
    }

    @Override
    public Tuple2<Integer, byte[]> next() {
        hasNext();
        return ready.remove();
    }

    private void route(long firstHash) {
        long hash = firstHash;
        for (int number = 0; number < touchesPerKey; number++, hash = Mixer.next(hash)) {
            long position = shards.positionOf(number, hash);
            outboxes[shards.shardOf(position)].add(position, hash);
        }
    }

    /** What this task has for one shard. */
    private final class Outbox {
        private final int shard;
        private final List<byte[]> heldRuns = new ArrayList<>();
        private byte[] run = new byte[runBytes];
        private int length;
        private byte @Nullable [] bits;

        Outbox(int shard) {
            this.shard = shard;
        }

        void add(long position, long hash) {
            shards.putTouch(run, length, position, hash);
            length += Long.BYTES;
            if (length == runBytes) {
                endRun();
            }
        }

        private void endRun() {
            if (mayHold && bits == null && (long) heldRuns.size() * runBytes + length >= shards.lengthOf(shard)) {
                bits = new byte[shards.lengthOf(shard)];
                for (byte[] held : heldRuns) {
                    shards.apply(held, held.length, bits);
                }
                heldRuns.clear();
            }
            if (bits != null) {
                shards.apply(run, length, bits);
            } else if (length > 0) {
                heldRuns.add(Arrays.copyOf(run, length));
            }
            length = 0;
            if (!mayHold) {
                sendRuns();
            }
        }

        private void sendRuns() {
            heldRuns.forEach(held -> ready.add(new Tuple2<>(shard, held)));
            heldRuns.clear();
        }

        void finish() {
            endRun();
            sendRuns();
            if (bits != null) {
                ready.add(new Tuple2<>(shard + outboxes.length, bits));
                bits = null;
            }
        }
    }
}
