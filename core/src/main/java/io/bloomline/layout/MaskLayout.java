package io.bloomline.layout;

import io.bloomline.support.Limits;

/** A sliced layout in which a key sets whole masks of bits in 64-bit words. The masks come from {@link Patterns}. */
public sealed interface MaskLayout extends BitLayout, SlicedLayout permits LineLayout, WordLayout {
    int MAX_BITS_PER_WORD = 8;

    /** Leaves 32 bits of a hash that do not choose the line, for the words and masks. */
    long MAX_LINES_PER_SLICE = (1L << 32) - 1;

    int bitsPerWord();

    @Override
    MaskKernel kernel(Region region);

    @Override
    default long bits() {
        return slices() * linesPerSlice() * LINE_BITS;
    }

    @Override
    default double logClearPerKey() {
        return StrictMath.log1p(-(double) (hashes() / slices()) / LINE_BITS / linesPerSlice());
    }

    static void requireRanges(int slices, int bitsPerWord, long linesPerSlice, long maxLines) {
        Limits.requireRange("slices", slices, 1, MAX_SLICES);
        Limits.requireRange("bitsPerWord", bitsPerWord, 1, MAX_BITS_PER_WORD);
        Limits.requireRange("linesPerSlice", linesPerSlice, 1, maxLines);
    }
}
