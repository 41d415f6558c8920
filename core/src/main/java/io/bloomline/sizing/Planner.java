package io.bloomline.sizing;

import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Chooses a layout. Each slice costs a key one cache miss, so it takes the fewest that fit a memory budget. */
public final class Planner {
    private static final double DEFAULT_OVERHEAD = 1.2;
    private static final double COMPACT_OVERHEAD = 1.07;

    // A counting filter over the plain filter of its spec.
    private static final double COUNTING_FACTOR = 5;
    private static final double COMPACT_COUNTING_FACTOR = 4.2;

    private static final double LN2_SQUARED = 0.4804530139182014;

    private Planner() {}

    /** The bytes that a layout may take: a fixed factor above an ideal classic filter. */
    public static double budget(long keys, double rate, boolean compact) {
        return (compact ? COMPACT_OVERHEAD : DEFAULT_OVERHEAD) * classicBytes(keys, rate);
    }

    /** Returns the layout with the fewest slices within the budget or, if none is, the smallest. */
    public static LineLayout plan(long keys, double rate, double budgetBytes) {
        LineLayout layout = withFewestSlices(slices -> smallestWith(slices, keys, rate), budgetBytes);
        if (layout == null) {
            throw new IllegalArgumentException(keys + " keys at a rate of " + rate + " need more than 4 TiB");
        }
        return layout;
    }

    /** Plans counters that meet a plain filter's request. */
    public static CounterLayout planCounters(Plan spec) {
        long keys = spec.expectedKeys();
        double rate = spec.falsePositiveRate() - Limits.collisionRate(spec.hash(), keys);
        double factor = spec.isCompact() ? COMPACT_COUNTING_FACTOR : COUNTING_FACTOR;
        CounterLayout layout = withFewestSlices(
                slices -> withFewestLines(
                        lines -> new CounterLayout(slices, lines), CounterLayout.MAX_LINES_PER_SLICE, keys, rate),
                factor * spec.lineLayoutFor("counting").sizeInBytes());
        return Objects.requireNonNull(layout, "the largest layout meets any request within the limits");
    }

    private static <L extends SlicedLayout> @Nullable L withFewestSlices(
            IntFunction<@Nullable L> smallestWith, double budgetBytes) {
        L smallest = null;
        for (int slices = 1; slices <= SlicedLayout.MAX_SLICES; slices++) {
            if (smallest != null && (long) slices * Layout.LINE_BYTES >= smallest.sizeInBytes()) {
                break;
            }
            L candidate = smallestWith.apply(slices);
            if (candidate == null) {
                continue;
            }
            if (candidate.sizeInBytes() <= budgetBytes) {
                return candidate;
            }
            if (smallest == null || candidate.sizeInBytes() < smallest.sizeInBytes()) {
                smallest = candidate;
            }
        }
        return smallest;
    }

    private static @Nullable LineLayout smallestWith(int slices, long keys, double rate) {
        LineLayout best = null;
        for (int bits = 1; bits <= LineLayout.MAX_BITS_PER_WORD; bits++) {
            int bitsPerWord = bits;
            long most = best == null ? LineLayout.MAX_LINES_PER_SLICE : best.linesPerSlice();
            LongFunction<LineLayout> ofLines = lines -> new LineLayout(slices, bitsPerWord, lines);
            // On a tie in size, which is common in tiny filters, the lower rate wins.
            if (best == null || ofLines.apply(most).rateAt(keys) <= best.rateAt(keys)) {
                best = withFewestLines(ofLines, most, keys, rate);
            }
        }
        return best;
    }

    /** Returns null if even the most lines do not meet the rate. */
    private static <L extends Layout> @Nullable L withFewestLines(
            LongFunction<L> ofLines, long most, long keys, double rate) {
        if (ofLines.apply(most).rateAt(keys) > rate) {
            return null;
        }
        long enough = most;
        long tooFew = 0;
        while (enough - tooFew > 1) {
            // The geometric mean gets down from 2^32 to a tiny filter's size in five steps.
            long middle = Math.max(tooFew + 1, (long) Math.sqrt((double) Math.max(1, tooFew) * enough));
            middle = Math.min(middle, enough - 1);
            if (ofLines.apply(middle).rateAt(keys) <= rate) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return ofLines.apply(enough);
    }

    private static double classicBytes(long keys, double rate) {
        return keys * -StrictMath.log(rate) / LN2_SQUARED / Byte.SIZE;
    }
}
