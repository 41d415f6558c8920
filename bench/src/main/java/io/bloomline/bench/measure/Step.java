package io.bloomline.bench.measure;

/** One thread's share of a cell. Only {@link #run()} is timed. */
@FunctionalInterface
interface Step {
    default void prepare() {}

    /** Makes the calls, and counts the answers that were true. */
    int run();

    default void finish() {}
}
