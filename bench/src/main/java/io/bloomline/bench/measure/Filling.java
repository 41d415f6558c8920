package io.bloomline.bench.measure;

import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.BatchScratch;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Adds of new keys. Threads claim chunks of a round, which takes the filter to its capacity, and the thread that claims
 * the first chunk of a round renews the filter. They wait by spinning, so that they really add at the same time.
 */
final class Filling<F, K> {
    private final Subject<F, K> subject;
    private final int chunk;
    private final long chunksPerRound;
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();
    private final AtomicLong strangers;

    /** Made beforehand where a round is short enough, so that making keys does not evict a small filter. */
    private final @Nullable K readyKeys;

    private volatile F filter;
    private volatile long round;

    /**
     * @param strangers counts the keys made so far, which a filter that is never emptied may still hold
     * @param halfFull whether the filter is half way through its first round; if not, it is renewed first
     */
    Filling(Subject<F, K> subject, F filter, int chunk, AtomicLong strangers, boolean halfFull) {
        this.subject = subject;
        this.filter = filter;
        this.chunk = chunk;
        this.strangers = strangers;
        long capacity = subject.sizing.keys();
        chunksPerRound = capacity / chunk;
        readyKeys = 2 * capacity <= subject.probeKeys ? subject.probes(capacity, 0) : null;
        claimed.set(halfFull ? Math.max(1, chunksPerRound / 2) : chunksPerRound);
        finished.set(claimed.get());
    }

    F filter() {
        return filter;
    }

    Workload workload(boolean inBatches) {
        return new Workload(chunk, thread -> new Adder(inBatches));
    }

    private void awaitTurn(long index) {
        if (index % chunksPerRound == 0) {
            while (finished.get() < index) {
                Thread.yield();
            }
            filter = subject.adapter.renew(filter, subject.sizing);
            round = index / chunksPerRound;
        }
        while (round < index / chunksPerRound) {
            Thread.yield();
        }
    }

    private final class Adder implements Step {
        private final boolean inBatches;
        private final BatchScratch scratch = new BatchScratch();
        private final long[] ids = new long[chunk];
        private K keys = readyKeys != null ? readyKeys : subject.keys(ids);
        private int from;

        Adder(boolean inBatches) {
            this.inBatches = inBatches;
        }

        @Override
        public void prepare() {
            long first = strangers.getAndAdd(chunk);
            if (readyKeys != null) {
                from = (int) (first % subject.probeKeys);
            } else {
                keys = subject.keys(Ids.strangers(first, ids));
            }
            awaitTurn(claimed.getAndIncrement());
            subject.adapter.beforeAdding(chunk, subject.sizing);
        }

        @Override
        public int run() {
            return inBatches
                    ? Loops.inBatches(subject.calls.requireBatches().add(), filter, keys, from, from + chunk, scratch)
                    : Loops.add(subject.calls.add(), filter, keys, from, from + chunk);
        }

        @Override
        public void finish() {
            finished.incrementAndGet();
        }
    }
}
