package io.bloomline.bench.plan;

/** The parts of the benchmark that can run on their own, in the order in which they run. */
public enum Section {
    TARGETS,
    KEYS,
    CALLS,
    THREADS,
    KINDS,
    MAPPED,
    ARRAYS,
    CROWDED,
    LATENCY,
    RATES,
    SIZES;

    @Override
    public String toString() {
        return Setup.word(this);
    }
}
