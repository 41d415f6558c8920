package io.bloomline.offheap.chain;

import io.bloomline.FilterSpec;
import io.bloomline.layout.Planner;
import io.bloomline.layout.Style;
import io.bloomline.spec.Specs;
import io.bloomline.support.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A generation takes keys for a quarter of the window, or until it has a quarter of the window's keys. However the
 * planned load arrives, the live generations then hold at most five full ones' worth, so each gets a fifth of the rate.
 *
 * <p>Far beyond the planned load, generations double, so that a lookup's cost grows with the logarithm of the excess.
 */
public final class WindowSchedule implements Schedule {
    private static final int SLICES = 4;

    /** A slice must be a whole millisecond. */
    public static final long MIN_WINDOW_MILLIS = SLICES;

    /** A thousand years. */
    public static final long MAX_WINDOW_MILLIS = 1000L * 366 * 24 * 3600 * 1000;

    /** Five are live under even traffic, and a sixth for a moment when one fills before its time is up. */
    private static final int EVEN_GENERATIONS = SLICES + 2;

    /** The planned load keeps at most five generations that ran out of time and four that filled up. */
    private static final int PLANNED_GENERATIONS = 2 * SLICES + 2;

    private static final double MEMORY_BOUND = 2.3;

    private final FilterSpec spec;
    private final Style style;
    private final long windowMillis;
    private final long capacity;
    private final double generationRate;

    /** By doublings. Planned on demand, under the chain's lock. */
    private final List<GenerationPlan> plans = new ArrayList<>();

    public WindowSchedule(FilterSpec spec, long windowMillis) {
        style = Specs.styleFor("windowed", spec);
        Limits.requireRange("the window in milliseconds", windowMillis, MIN_WINDOW_MILLIS, MAX_WINDOW_MILLIS);
        this.spec = spec;
        this.windowMillis = windowMillis;
        long quarter = (spec.expectedKeys() + SLICES - 1) / SLICES;
        // With this margin the count's noise does not end a generation before its time does.
        capacity = quarter + (long) (3 * GenerationPlan.countError(quarter));
        double rateForBits = spec.falsePositiveRate() - spec.hash().collisionRate(plannedKeys());
        if (rateForBits <= 0) {
            throw new IllegalArgumentException("falsePositiveRate " + spec.falsePositiveRate() + " is out of reach: a"
                    + " window holds up to " + plannedKeys() + " keys, whose 64-bit hashes alone give a rate of "
                    + spec.hash().collisionRate(plannedKeys()));
        }
        generationRate = rateForBits / (SLICES + 1);
    }

    /** The most keys that live generations hold under the planned load. */
    public long plannedKeys() {
        return spec.expectedKeys() + capacity;
    }

    @Override
    public long lifetimeMillis() {
        return windowMillis;
    }

    @Override
    public long sliceMillis() {
        // Rounded up: no whole millisecond lies between the two, and the oldest then expires before a sixth opens.
        return (windowMillis + SLICES - 1) / SLICES;
    }

    @Override
    public GenerationPlan first() {
        return plan(0);
    }

    @Override
    public long minimumBytes() {
        return EVEN_GENERATIONS * first().sizeInBytes();
    }

    @Override
    public @Nullable GenerationPlan next(Generation[] live, int halvings) {
        Generation head = live[0];
        int doublings = Long.SIZE
                - 1
                - Long.numberOfLeadingZeros(Math.max(1, head.plan().capacity() / capacity));
        if (head.isFull() && live.length >= PLANNED_GENERATIONS && capacity << doublings <= Limits.MAX_KEYS / 2) {
            doublings++;
        }
        while (doublings > 0 && head.countedKeys() < (capacity << doublings) / 4) {
            doublings--;
        }
        return halvings > doublings ? null : plan(doublings - halvings);
    }

    private GenerationPlan plan(int doublings) {
        while (plans.size() <= doublings) {
            long keys = capacity << plans.size();
            // The lower the rate, the more steeply it rises with a miscount.
            long sizedFor = keys + (spec.falsePositiveRate() < 1e-3 ? (long) GenerationPlan.countError(keys) : 0);
            double budget = style.budget(sizedFor, generationRate);
            if (spec.falsePositiveRate() <= 0.01) {
                budget = Math.min(budget, MEMORY_BOUND * spec.sizeInBytes() / EVEN_GENERATIONS * keys / capacity);
            }
            plans.add(new GenerationPlan(keys, Planner.plan(style, sizedFor, generationRate, budget)));
        }
        return plans.get(doublings);
    }
}
