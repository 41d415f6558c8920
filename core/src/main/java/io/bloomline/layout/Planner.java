package io.bloomline.layout;

import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Chooses a layout. Each slice costs a key one cache miss, so it takes the fewest that fit a memory budget. */
public final class Planner {
    // A counting filter's memory budget, as a multiple of the plain filter of its spec.
    private static final double COUNTING_FACTOR = 5;
    private static final double COMPACT_COUNTING_FACTOR = 4.2;

    private Planner() {}

    /** Returns the layout with the fewest slices within the budget or, if none is, the smallest. */
    public static MaskLayout plan(Style style, long keys, double rate, double budgetBytes) {
        MaskLayout layout = withFewestSlices(slices -> smallestWith(style, slices, keys, rate), budgetBytes);
        if (layout == null) {
            throw new IllegalArgumentException(keys + " keys at a rate of " + rate + " need more than "
                    + (style == Style.FAST ? "64 GiB, the limit of a fast() filter" : "4 TiB"));
        }
        return layout;
    }

    /** Plans counters that meet a plain filter's request. */
    public static CounterLayout planCounters(Style style, long keys, double rate, long plainBytes) {
        double factor = style == Style.COMPACT ? COMPACT_COUNTING_FACTOR : COUNTING_FACTOR;
        CounterLayout layout = withFewestSlices(
                slices -> withFewestLines(
                        lines -> new CounterLayout(slices, lines), CounterLayout.MAX_LINES_PER_SLICE, keys, rate),
                factor * plainBytes);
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

    private static @Nullable MaskLayout smallestWith(Style style, int slices, long keys, double rate) {
        MaskLayout best = null;
        for (int bits = 1; bits <= MaskLayout.MAX_BITS_PER_WORD; bits++) {
            int bitsPerWord = bits;
            long most = best == null ? style.maxLinesPerSlice() : best.linesPerSlice();
            LongFunction<MaskLayout> ofLines = lines -> style.layout(slices, bitsPerWord, lines);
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
}
