package io.bloomline.bench.plan;

/** How much time and memory a run spends. */
public enum Mode {
    FULL(300, 5, 80, 5),
    QUICK(200, 3, 50, 1),
    /** Runs every cell on a small filter for an instant, to show that it works. The figures mean nothing. */
    SMOKE(5, 1, 5, 1);

    public final int warmUpMillis;
    public final int iterations;
    public final int iterationMillis;
    public final int passes;

    Mode(int warmUpMillis, int iterations, int iterationMillis, int passes) {
        this.warmUpMillis = warmUpMillis;
        this.iterations = iterations;
        this.iterationMillis = iterationMillis;
        this.passes = passes;
    }

    /** The keys that a filter of this nominal size really takes. */
    public long keys(long nominal) {
        return this == SMOKE ? Math.min(nominal, nominal >= Matrix.MEDIUM ? 40_000 : 20_000) : nominal;
    }

    /** The length of a run of long probe keys. Their cache lines are several times a large L3 cache. */
    public int probeKeys() {
        return this == SMOKE ? 20_000 : 2_000_000;
    }

    /** The absent keys from which a rate is measured: enough for thousands of false positives, where time allows. */
    public long rateProbes(double rate) {
        long most = switch (this) {
            case FULL -> 20_000_000;
            case QUICK -> 3_000_000;
            case SMOKE -> 20_000;
        };
        return Math.min(most, Math.max(1_000_000, (long) (2000 / rate)));
    }
}
