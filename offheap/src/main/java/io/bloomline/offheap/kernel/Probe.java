package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import io.bloomline.sizing.LineLayout;
import org.agrona.UnsafeApi;

/**
 * Where a hash falls in one slice of the line layout. The next slice uses {@link Mixer#next} of the hash. All of this
 * is part of the file format.
 *
 * <pre>
 *  63 ......... 30   29 .... 20   19 .... 10    9  8     7  6    5 .... 0
 * |  the line      | pattern 2  | pattern 1  | word 2 | word 1 | rotation |
 * </pre>
 *
 * A table of patterns gives exactly {@code bitsPerWord} distinct bits for one load, whatever that number is, so one
 * kernel serves every rate with no branch on the geometry.
 */
public final class Probe {
    static final int LINE_SHIFT = 6;
    private static final int PATTERN_BYTES = LineLayout.MASK_PATTERNS * Long.BYTES;
    private static final int PATTERN_OFFSET_MASK = PATTERN_BYTES - Long.BYTES;
    private static final int WORD_OFFSET_MASK = 3 * Long.BYTES;
    private static final int HALF_LINE_BYTES = 32;

    /** Off-heap to spare each probe a bounds check. It lives as long as the JVM. */
    private static final long PATTERNS = makePatterns();

    private Probe() {}

    /** The handle that the mask functions take. */
    public static long patternsFor(LineLayout layout) {
        return PATTERNS + (long) (layout.bitsPerWord() - 1) * PATTERN_BYTES;
    }

    /** The byte offset of the line within its slice. All 63 upper bits scale it, so huge slices load evenly. */
    public static long lineOffset(long hash, long linesPerSlice) {
        return Math.multiplyHigh(hash >>> 1, linesPerSlice << 1) << LINE_SHIFT;
    }

    /** The byte offset of the first word within the line. */
    public static long firstWord(long hash) {
        return hash >>> 3 & WORD_OFFSET_MASK;
    }

    /** The byte offset of the second word within the line. */
    public static long secondWord(long hash) {
        return (hash >>> 5 & WORD_OFFSET_MASK) + HALF_LINE_BYTES;
    }

    public static long firstMask(long hash, long patterns) {
        return Long.rotateLeft(UnsafeApi.getLong(patterns + (hash >>> 7 & PATTERN_OFFSET_MASK)), (int) hash);
    }

    public static long secondMask(long hash, long patterns) {
        return Long.rotateLeft(UnsafeApi.getLong(patterns + (hash >>> 17 & PATTERN_OFFSET_MASK)), (int) hash);
    }

    private static long makePatterns() {
        long patterns = UnsafeApi.allocateMemory((long) LineLayout.MAX_BITS_PER_WORD * PATTERN_BYTES);
        long at = patterns;
        long state = 0;
        for (int bits = 1; bits <= LineLayout.MAX_BITS_PER_WORD; bits++) {
            for (int i = 0; i < LineLayout.MASK_PATTERNS; i++, at += Long.BYTES) {
                long pattern = 0;
                while (Long.bitCount(pattern) < bits) {
                    state += Mixer.GOLDEN;
                    pattern |= 1L << (Mixer.mix(state) >>> 58);
                }
                UnsafeApi.putLong(at, pattern);
            }
        }
        return patterns;
    }
}
