package io.bloomline.offheap.chain;

import io.bloomline.FilterSpec;
import io.bloomline.layout.Planner;
import io.bloomline.layout.Style;
import io.bloomline.offheap.MemoryLimitException;
import io.bloomline.spec.Specs;
import io.bloomline.support.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Each generation has twice the capacity of the one before, and a share of the rate. The first ten, which cover a
 * thousandfold growth, get equal shares, the cheapest split. Later shares shrink so that all of them sum to one.
 */
public final class GrowthSchedule implements Schedule {
    private static final int EQUAL_SHARES = 10;
    private static final double SHARE = 1.0 / 14;

    /** 0.8 + 0.8^2 + ... = 4, the shares that the first ten leave. */
    private static final double DECAY = 0.8;

    /** The part of the rate kept for colliding hashes, once for the whole chain: 11 billion keys at 1e-9. */
    private static final double COLLISION_SHARE = 0.6;

    private final FilterSpec spec;
    private final Style style;
    private final long maxKeys;
    private final double rateForBits;

    public GrowthSchedule(FilterSpec spec) {
        style = Specs.styleFor("growing", spec);
        this.spec = spec;
        double affordable =
                COLLISION_SHARE * spec.falsePositiveRate() / spec.hash().collisionRate(1);
        maxKeys = Math.max(spec.expectedKeys(), (long) Math.min(Limits.MAX_KEYS, affordable));
        rateForBits = spec.falsePositiveRate() - spec.hash().collisionRate(maxKeys);
    }

    @Override
    public long lifetimeMillis() {
        return FOREVER;
    }

    @Override
    public long sliceMillis() {
        return FOREVER;
    }

    @Override
    public GenerationPlan first() {
        return plan(0, spec.expectedKeys());
    }

    @Override
    public long minimumBytes() {
        return first().sizeInBytes();
    }

    @Override
    public @Nullable GenerationPlan next(Generation[] live, int halvings) {
        long keysSoFar = 0;
        for (Generation generation : live) {
            keysSoFar += generation.plan().capacity();
        }
        return after(live.length, keysSoFar, halvings);
    }

    /** Plans the generation that follows so many others, whose capacities sum to {@code keysSoFar}. */
    public @Nullable GenerationPlan after(int generations, long keysSoFar, int halvings) {
        if (keysSoFar >= maxKeys) {
            throw new MemoryLimitException("a growing filter holds at most " + maxKeys + " keys at a rate of "
                    + spec.falsePositiveRate() + ", and this one is full");
        }
        long capacity = Math.min(keysSoFar + spec.expectedKeys(), maxKeys - keysSoFar) >> halvings;
        // Every generation slows lookups, so one that adds less than a sixteenth is not worth having.
        boolean tooSmall = halvings > 0 && capacity <= keysSoFar / 16;
        return tooSmall ? null : plan(generations, capacity);
    }

    private GenerationPlan plan(int index, long capacity) {
        double rate = rateForBits * SHARE * StrictMath.pow(DECAY, Math.max(0, index + 1 - EQUAL_SHARES));
        double budget = style.budget(capacity, rate);
        // A lookup pays for every slice of every generation, which is worth a little more memory than in one filter.
        return new GenerationPlan(
                capacity, Planner.plan(style, capacity, rate, spec.isCompact() ? budget : 1.02 * budget + 128));
    }
}
