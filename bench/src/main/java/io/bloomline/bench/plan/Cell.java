package io.bloomline.bench.plan;

/** One measurement. */
public record Cell(Setup setup, Op op, int threads) {
    /** Such as {@code jdk17 guava long 100k 1e-2 lookup t1}. */
    public String name() {
        return setup.name() + " " + Setup.word(op) + " t" + threads;
    }
}
