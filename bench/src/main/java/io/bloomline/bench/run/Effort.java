package io.bloomline.bench.run;

import io.bloomline.bench.library.Subject;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Plan;

/** How long each cell is timed. */
enum Effort {
    /** Shows that every cell runs. Its filters are tiny, and its figures mean nothing. */
    SMOKE(0, 3, 2),
    NORMAL(12, 10, 50),
    LONG(8, 10, 250);

    private static final int LONG_FORKS = 5;

    final int warmUps;
    final int iterations;
    final int iterationMillis;

    Effort(int warmUps, int iterations, int iterationMillis) {
        this.warmUps = warmUps;
        this.iterations = iterations;
        this.iterationMillis = iterationMillis;
    }

    int forks(Cell cell) {
        return this == SMOKE ? 1 : this == LONG ? LONG_FORKS : Plan.forks(cell);
    }

    /** Scales a count of keys. */
    long keys(long planned) {
        return this != SMOKE ? planned : planned < Subject.CHUNK ? 10 : 4 * Subject.CHUNK;
    }

    String describe() {
        return "A fork warms up for %d ms, then times %d iterations of %d ms. %s"
                .formatted(
                        warmUps * iterationMillis,
                        iterations,
                        iterationMillis,
                        switch (this) {
                            case SMOKE -> "**This was a smoke run on tiny filters: its figures mean nothing.**";
                            case NORMAL ->
                                "Headline cells have 3 forks for the small filter and 2 for the large. The others have"
                                        + " one, so their error leaves out how one JVM differs from the next.";
                            case LONG -> "Each cell has " + LONG_FORKS + " forks.";
                        });
    }
}
