package io.bloomline.offheap.chain;

import org.jspecify.annotations.Nullable;

/** What tells a growing chain from a window: how long generations last, and how large the next one is. */
public sealed interface Schedule permits GrowthSchedule, WindowSchedule {
    long FOREVER = Long.MAX_VALUE;

    /** How long a generation is consulted after its youngest key, or {@link #FOREVER}. */
    long lifetimeMillis();

    /** How long a generation takes keys, or {@link #FOREVER}. */
    long sliceMillis();

    GenerationPlan first();

    /** The least memory ceiling under which the planned load is served. */
    long minimumBytes();

    /**
     * Plans the successor of a chain's head.
     *
     * @param live the generations that stay, newest first
     * @param halvings how often to halve the usual size, to fit under a ceiling
     * @return null if that would be too small
     */
    @Nullable
    GenerationPlan next(Generation[] live, int halvings);
}
