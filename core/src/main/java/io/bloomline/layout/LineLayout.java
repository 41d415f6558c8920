package io.bloomline.layout;

import io.bloomline.hash.Mixer;
import java.util.stream.LongStream;

/**
 * The default layout. In each slice a key picks one 64-byte line, one word from each half of that line, and a mask for
 * each of the two words. The bits of the slice's hash are used as follows, which is part of the file format.
 *
 * <pre>
 *  63 ......... 30   29 .... 20   19 .... 10    9  8     7  6    5 .... 0
 * |  the line      | pattern 2  | pattern 1  | word 2 | word 1 | rotation |
 * </pre>
 */
public record LineLayout(int slices, int bitsPerWord, long linesPerSlice) implements MaskLayout {
    static final int CODE = 1;

    private static final int WORD_OFFSET_MASK = 3 * Long.BYTES;
    private static final int HALF_LINE_BYTES = 32;

    /** Two keys in one line draw the same words, the same two patterns and the one rotation that both words share. */
    private static final double SAME_PROBE = Patterns.SAME_MASK * Patterns.SAME_PATTERN / 16;

    public LineLayout {
        MaskLayout.requireRanges(slices, bitsPerWord, linesPerSlice, MAX_LINES_PER_SLICE);
    }

    /** The byte offset of the first word within the line. */
    static long firstWord(long hash) {
        return hash >>> 3 & WORD_OFFSET_MASK;
    }

    /** The byte offset of the second word within the line. */
    static long secondWord(long hash) {
        return (hash >>> 5 & WORD_OFFSET_MASK) + HALF_LINE_BYTES;
    }

    static long firstMask(long hash, long table) {
        return Patterns.mask(table, hash, 10);
    }

    static long secondMask(long hash, long table) {
        return Patterns.mask(table, hash, 20);
    }

    @Override
    public long[] positions(long firstHash) {
        LongStream.Builder positions = LongStream.builder();
        long table = Patterns.table(bitsPerWord);
        long hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            long line = lineOffset(slice, hash);
            Patterns.positions(line + firstWord(hash), firstMask(hash, table)).forEach(positions);
            Patterns.positions(line + secondWord(hash), secondMask(hash, table)).forEach(positions);
        }
        return positions.build().toArray();
    }

    @Override
    public MaskKernel kernel(Region region) {
        return OneLineKernel.suits(this, region) ? new OneLineKernel(this, region) : new LineKernel(this, region);
    }

    @Override
    public Geometry geometry() {
        return new Geometry(CODE, slices, bitsPerWord, linesPerSlice);
    }

    @Override
    public Style style() {
        return Style.DEFAULT;
    }

    @Override
    public int hashes() {
        return 2 * slices * bitsPerWord;
    }

    /*
     * The textbook formula is too kind, because lines fill unevenly. This one is inclusion-exclusion over how many of
     * an absent key's bits stay clear: a in its first word and b in its second. Keys fall independently, so the chance
     * that all of them spare those bits is one key's chance to the power of the load. The weights sum to zero, which
     * lets expm1 stand in for exp and keeps light loads from cancelling to noise. StrictMath makes every JVM plan the
     * same geometry.
     */
    @Override
    public double rateAt(double keys) {
        double[] weight = Patterns.weights(bitsPerWord);
        double[] spared = Patterns.missChances(bitsPerWord);
        for (int clear = 1; clear <= bitsPerWord; clear++) {
            // Three times in four, another key in the line picks another word of that half.
            spared[clear] = 0.75 + 0.25 * spared[clear];
        }
        double lineRate = 0;
        for (int a = 0; a <= bitsPerWord; a++) {
            for (int b = a; b <= bitsPerWord; b++) {
                double logSpared = StrictMath.log1p((spared[a] * spared[b] - 1) / linesPerSlice);
                lineRate += (a == b ? 1 : 2) * weight[a] * weight[b] * StrictMath.expm1(keys * logSpared);
            }
        }
        return StrictMath.pow(Math.min(1, lineRate + SAME_PROBE * keys / linesPerSlice), slices);
    }

    @Override
    public String toString() {
        return slices + " x " + linesPerSlice + " lines, " + bitsPerWord + " bits a word";
    }
}
