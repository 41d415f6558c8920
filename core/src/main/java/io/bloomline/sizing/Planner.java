package io.bloomline.sizing;

import org.jspecify.annotations.Nullable;

/** Chooses a line layout. Each slice costs a key one cache miss, so it takes the fewest that fit a memory budget. */
public final class Planner {
    private static final double DEFAULT_OVERHEAD = 1.2;
    private static final double COMPACT_OVERHEAD = 1.07;
    private static final double LN2_SQUARED = 0.4804530139182014;

    private Planner() {}

    /** The bytes that a layout may take: a fixed factor above an ideal classic filter. */
    public static double budget(long keys, double rate, boolean compact) {
        return (compact ? COMPACT_OVERHEAD : DEFAULT_OVERHEAD) * classicBytes(keys, rate);
    }

    /** Returns the layout with the fewest slices within the budget or, if none is, the smallest. */
    public static LineLayout plan(long keys, double rate, double budgetBytes) {
        LineLayout smallest = null;
        for (int slices = 1; slices <= LineLayout.MAX_SLICES; slices++) {
            if (smallest != null && (long) slices * Layout.LINE_BYTES >= smallest.sizeInBytes()) {
                break;
            }
            LineLayout candidate = smallestWith(slices, keys, rate);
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
        if (smallest == null) {
            throw new IllegalArgumentException(keys + " keys at a rate of " + rate + " need more than 4 TiB");
        }
        return smallest;
    }

    private static @Nullable LineLayout smallestWith(int slices, long keys, double rate) {
        LineLayout best = null;
        for (int bits = 1; bits <= LineLayout.MAX_BITS_PER_WORD; bits++) {
            long enough = best == null ? LineLayout.MAX_LINES_PER_SLICE : best.linesPerSlice();
            // On a tie in size, which is common in tiny filters, the lower rate wins.
            double toBeat = best == null ? rate : best.rateAt(keys);
            if (new LineLayout(slices, bits, enough).rateAt(keys) > toBeat) {
                continue;
            }
            long tooFew = 0;
            while (enough - tooFew > 1) {
                // The geometric mean gets down from 2^32 to a tiny filter's size in five steps.
                long middle = Math.max(tooFew + 1, (long) Math.sqrt((double) Math.max(1, tooFew) * enough));
                middle = Math.min(middle, enough - 1);
                if (new LineLayout(slices, bits, middle).rateAt(keys) <= rate) {
                    enough = middle;
                } else {
                    tooFew = middle;
                }
            }
            best = new LineLayout(slices, bits, enough);
        }
        return best;
    }

    private static double classicBytes(long keys, double rate) {
        return keys * -StrictMath.log(rate) / LN2_SQUARED / Byte.SIZE;
    }
}
