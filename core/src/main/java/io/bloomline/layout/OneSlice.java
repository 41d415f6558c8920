package io.bloomline.layout;

import org.jspecify.annotations.Nullable;

/**
 * Packs a mask layout of one slice into a number, its "shape", from which a key can be looked up with no kernel object.
 * When one key is asked of thousands of small filters, reading each one's kernel would cost as much as reading its bits.
 */
public final class OneSlice {
    /** The shape of any other layout. */
    public static final long NONE = 0;

    // From the top, a shape holds the length in words or half lines, a flag that says which, and the bits of a mask.
    private static final int LENGTH_SHIFT = 8;
    private static final int BITS_PER_WORD_MASK = 0x7F;
    private static final int WORDS_FLAG = 0x80;

    private OneSlice() {}

    public static long shapeOf(BitLayout layout) {
        if (layout instanceof LineLayout lines && lines.slices() == 1) {
            return 2 * lines.linesPerSlice() << LENGTH_SHIFT | lines.bitsPerWord();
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
        return (shape & WORDS_FLAG) == 0
                ? OneLineKernel.missing(array, base, length, table, hash)
                : OneWordKernel.missing(array, base, length, table, hash);
    }
}
