package io.bloomline.layout;

import org.jspecify.annotations.Nullable;

/**
 * The lookup of a mask layout of one slice, with no kernel. A caller keeps the layout's shape, one number, in a field of
 * its own. When one key is asked of thousands of small filters, reading each one's kernel would cost as much as its bits.
 */
public final class OneSlice {
    /** The shape of any other layout. */
    public static final long NONE = 0;

    // From the top, a shape holds the number of lines or words, the bits that a word takes, and which of the two it is.
    private static final int LENGTH_SHIFT = 8;
    private static final int BITS_PER_WORD_MASK = 0x7F;
    private static final int WORDS_FLAG = 0x80;

    private OneSlice() {}

    public static long shapeOf(BitLayout layout) {
        if (layout instanceof LineLayout lines && lines.slices() == 1) {
            return lines.linesPerSlice() << LENGTH_SHIFT | lines.bitsPerWord();
        }
        if (layout instanceof WordLayout words && words.slices() == 1) {
            return words.wordsPerSlice() << LENGTH_SHIFT | WORDS_FLAG | words.bitsPerWord();
        }
        return NONE;
    }

    /** Looks in the bits that start at {@code base}: in the array, or in native memory if it is null. */
    public static boolean contains(long shape, byte @Nullable [] array, long base, long hash) {
        // A constant null lets the compiler drop the barriers that an access to either heap or native memory needs.
        return (array == null ? missingBits(shape, null, base, hash) : missingBits(shape, array, base, hash)) == 0;
    }

    private static long missingBits(long shape, byte @Nullable [] array, long base, long hash) {
        long length = shape >>> LENGTH_SHIFT;
        long table = Patterns.table((int) shape & BITS_PER_WORD_MASK);
        if ((shape & WORDS_FLAG) == 0) {
            return LineKernel.missingBits(array, base + LineKernel.lineInSlice(hash, length), hash, table);
        }
        return WordLayout.mask(hash, table) & ~BitKernel.load(array, base + WordLayout.wordInSlice(hash, length));
    }
}
