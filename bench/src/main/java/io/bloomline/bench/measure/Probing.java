package io.bloomline.bench.measure;

import java.util.function.Supplier;

/** Calls with a long run of ready keys, which each thread enters at a place of its own and goes round. */
final class Probing implements Step {
    /** Makes the calls for a range of the run. */
    @FunctionalInterface
    interface Range {
        int run(int from, int to);
    }

    private final Range range;
    private final int length;
    private int from;

    private Probing(Range range, int length, int from) {
        this.range = range;
        this.length = length;
        this.from = from;
    }

    static Workload workload(int length, int threads, Supplier<Range> rangeOfThread) {
        int chunks = length / Loops.CHUNK;
        return new Workload(
                Loops.CHUNK,
                thread -> new Probing(rangeOfThread.get(), length, chunks * thread / threads * Loops.CHUNK));
    }

    @Override
    public void prepare() {
        from = (from + Loops.CHUNK) % length;
    }

    @Override
    public int run() {
        return range.run(from, from + Loops.CHUNK);
    }
}
