package io.bloomline.bench.plan;

import java.util.Map;

/** A benchmark method, with the parameters that make it a column of a table. */
public enum Call {
    MISSES("Lookup, misses", "LookupBenchmark.single", Map.of("hitPercent", "0")),
    MIX("Lookup, half hits", "LookupBenchmark.single", Map.of("hitPercent", "50")),
    BATCH_LOOKUP("Batch lookup", "LookupBenchmark.batch", Map.of("hitPercent", "50")),
    ADD("Add", "AddBenchmark.single"),
    BATCH_ADD("Batch add", "AddBenchmark.batch"),
    LATENCY("busy", "LatencyBenchmark.adds"),
    LATENCY_ALONE("none", "LatencyBenchmark.adds", Map.of("busy", "false")),
    ASK_MANY("Ask a filter", "ManyFiltersBenchmark.ask"),
    OPEN_MANY("Open a filter", "ManyFiltersBenchmark.open"),
    ARRAY_COPY("`System.arraycopy`", "WholeFilterBenchmark.arrayCopy"),
    UNION("`unionWith`", "WholeFilterBenchmark.union"),
    OPEN("`openReadOnly`, verified", "WholeFilterBenchmark.open"),
    LOAD("`load`, verified", "WholeFilterBenchmark.load");

    private final String label;
    private final String benchmark;
    private final Map<String, String> params;

    Call(String label, String benchmark) {
        this(label, benchmark, Map.of());
    }

    Call(String label, String benchmark, Map<String, String> params) {
        this.label = label;
        this.benchmark = benchmark;
        this.params = params;
    }

    public String label() {
        return label;
    }

    public String benchmark() {
        return benchmark;
    }

    public Map<String, String> params() {
        return params;
    }

    public boolean isLatency() {
        return benchmark.startsWith("Latency");
    }

    public boolean isLookup() {
        return benchmark.startsWith("Lookup");
    }
}
