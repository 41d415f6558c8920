package io.bloomline.bench.plan;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What a cell times. A fork runs its cells in this order, in which those that use up the filled filter come last. */
public enum Op {
    LOOKUP("Lookup"),
    LOOKUP_BATCH("Batch lookup"),
    HITS("Hits"),
    MISSES("Misses"),
    BRANCH("Mix, branching"),
    HOT_ADD("Add, hot keys"),
    ADD("Add"),
    ADD_BATCH("Batch add"),
    REPEAT("Add, repeats"),
    BESIDE_WRITER("Lookup beside a writer"),
    LOOKUP_LATENCY("Lookup"),
    ADD_LATENCY("Add"),
    CLOCK_LATENCY("The timer alone"),
    MEMORY_COPY("Reference: `System.arraycopy`"),
    MEMORY_COMPARE("Reference: `Arrays.equals`"),
    OPEN("`openReadOnly`, verified"),
    LOAD("`load`, verified"),
    UNION("`unionWith`"),
    INTERSECT("`intersectWith`"),
    SUBSET("`isSubsetOf`"),
    EQUALS("`contentEquals`"),
    UNION_SIZE("`estimateUnionSize`"),
    INTERSECTION_SIZE("`estimateIntersectionSize`"),
    STATS("`stats`");

    public static final Set<Op> LATENCIES = Collections.unmodifiableSet(EnumSet.range(LOOKUP_LATENCY, CLOCK_LATENCY));
    public static final Set<Op> WHOLE_ARRAY = Collections.unmodifiableSet(EnumSet.range(MEMORY_COPY, STATS));

    private final String label;

    Op(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean isBatch() {
        return this == LOOKUP_BATCH || this == ADD_BATCH;
    }
}
