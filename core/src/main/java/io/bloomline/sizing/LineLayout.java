package io.bloomline.sizing;

/**
 * The cache-line layout. The array is cut into equal slices. In each slice a key picks one 64-byte line, one word from
 * each half of that line, and a mask of {@code bitsPerWord} bits for each of the two words.
 */
public record LineLayout(int slices, int bitsPerWord, long linesPerSlice) implements SlicedLayout {
    public static final int MAX_BITS_PER_WORD = 8;

    /** Leaves 32 bits of a hash that do not choose the line, of which the words and masks take 30. */
    public static final long MAX_LINES_PER_SLICE = (1L << 32) - 1;

    /** A mask is one of this many patterns, under one of 64 rotations. */
    public static final int MASK_PATTERNS = 1024;

    /** Two keys in one word draw the same pattern and rotation. */
    private static final double SAME_MASK = 1.0 / (MASK_PATTERNS * Long.SIZE);

    /** Two keys in one line draw the same words, the same two patterns and the one rotation that both words share. */
    private static final double SAME_PROBE = SAME_MASK / (16 * MASK_PATTERNS);

    public LineLayout {
        Limits.requireRange("slices", slices, 1, MAX_SLICES);
        Limits.requireRange("bitsPerWord", bitsPerWord, 1, MAX_BITS_PER_WORD);
        Limits.requireRange("linesPerSlice", linesPerSlice, 1, MAX_LINES_PER_SLICE);
    }

    @Override
    public long bits() {
        return slices * linesPerSlice * LINE_BITS;
    }

    @Override
    public int hashes() {
        return 2 * slices * bitsPerWord;
    }

    /*
     * The textbook formula is too kind, because lines fill unevenly. This one is inclusion-exclusion over how many of
     * the probe's bits stay clear: a in its first word and b in its second. Keys fall independently, so the chance
     * that all of them spare those bits is one key's chance to the power of the load. The weights sum to zero, which
     * lets expm1 stand in for exp and keeps light loads from cancelling to noise. StrictMath makes every JVM plan the
     * same geometry.
     */
    @Override
    public double rateAt(double keys) {
        double[] weight = new double[bitsPerWord + 1];
        double[] spared = new double[bitsPerWord + 1];
        weight[0] = 1;
        spared[0] = 1;
        double maskMisses = 1 - SAME_MASK;
        for (int clear = 1; clear <= bitsPerWord; clear++) {
            weight[clear] = -weight[clear - 1] * (bitsPerWord - clear + 1) / clear;
            maskMisses *= (double) (Long.SIZE - bitsPerWord - clear + 1) / (Long.SIZE - clear + 1);
            spared[clear] = 0.75 + 0.25 * maskMisses;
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
    public double logClearPerKey() {
        return StrictMath.log1p(-2.0 * bitsPerWord / LINE_BITS / linesPerSlice);
    }

    @Override
    public String toString() {
        return slices + " x " + linesPerSlice + " lines, " + bitsPerWord + " bits a word";
    }
}
