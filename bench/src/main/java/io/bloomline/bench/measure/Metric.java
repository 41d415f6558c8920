package io.bloomline.bench.measure;

import io.bloomline.bench.plan.Setup;
import java.util.Arrays;
import java.util.stream.Collectors;

/** What a line of raw results tells. The line is a setup's or cell's name, the metric and its values, between tabs. */
public enum Metric {
    /** For each iteration, one thread's nanoseconds per operation. */
    NANOS,
    BYTES_ALLOCATED,
    TRUE_SHARE,
    /** The 50th, 99th and 99.99th percentiles in nanoseconds, and the count of calls. */
    PERCENTILES,
    BITS_PER_KEY,
    /** The false positives, and the absent keys asked for. */
    FALSE_POSITIVES,
    /** The filter's bits were repeated from a sample. */
    TILED,
    /** A growing filter's mean size over a plain one's. */
    GROWTH_MEMORY,
    /** Words: what a native reference was built from. */
    VERSIONS,
    /** Words: why the library has no figure. */
    SKIPPED;

    public String line(String name, double... values) {
        return line(name, Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(" ")));
    }

    public String line(String name, String text) {
        return name + "\t" + Setup.word(this) + "\t" + text;
    }
}
