package io.bloomline.layout;

import io.bloomline.hash.Mixer;
import java.util.stream.LongStream;

/**
 * The layout of {@code fast()}. In each slice a key picks one word and one mask, so it needs one load or one CAS. Words
 * fill less evenly than lines do, which costs memory. The bits of the slice's hash are used as follows, which is part
 * of the file format.
 *
 * <pre>
 *  63 ......... 29   28 .... 16   15 .... 6   5 .... 0
 * |  the word      |   unused   |  pattern  | rotation |
 * </pre>
 */
public record WordLayout(int slices, int bitsPerWord, long linesPerSlice) implements MaskLayout {
    static final int CODE = 4;

    /** 4 GiB. A slice's words times the bits that choose among them then just fit a long. */
    static final long MAX_LINES = 1L << 26;

    private static final int WORD_CHOICE_BITS = 35;
    private static final int WORDS_PER_LINE = LINE_BYTES / Long.BYTES;

    public WordLayout {
        MaskLayout.requireRanges(slices, bitsPerWord, linesPerSlice, MAX_LINES);
    }

    /** The word's byte offset in its slice. This needs no 128-bit product, which would tie up two registers. */
    static long wordInSlice(long hash, long wordsPerSlice) {
        return ((hash >>> Long.SIZE - WORD_CHOICE_BITS) * wordsPerSlice >>> WORD_CHOICE_BITS) << 3;
    }

    static long mask(long hash, long table) {
        return Patterns.mask(table, hash, 6);
    }

    long wordsPerSlice() {
        return linesPerSlice * WORDS_PER_LINE;
    }

    private long wordOffset(int slice, long hash) {
        return slice * linesPerSlice * LINE_BYTES + wordInSlice(hash, wordsPerSlice());
    }

    @Override
    public long lineOffset(int step, long stepHash) {
        return wordOffset(step, stepHash) & -LINE_BYTES;
    }

    @Override
    public long[] positions(long firstHash) {
        LongStream.Builder positions = LongStream.builder();
        long hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            Patterns.positions(wordOffset(slice, hash), mask(hash, Patterns.table(bitsPerWord)))
                    .forEach(positions);
        }
        return positions.build().toArray();
    }

    @Override
    public MaskKernel kernel(Region region) {
        return slices == 1 && region.isOneNativeRun() ? new OneWordKernel(this, region) : new WordKernel(this, region);
    }

    @Override
    public Geometry geometry() {
        return new Geometry(CODE, slices, bitsPerWord, linesPerSlice);
    }

    @Override
    public Style style() {
        return Style.FAST;
    }

    @Override
    public int hashes() {
        return slices * bitsPerWord;
    }

    /** Inclusion-exclusion over how many of an absent key's bits stay clear, as in {@link LineLayout}. */
    @Override
    public double rateAt(double keys) {
        double[] weight = Patterns.weights(bitsPerWord);
        double[] spared = Patterns.missChances(bitsPerWord);
        double wordRate = 0;
        for (int clear = 1; clear <= bitsPerWord; clear++) {
            wordRate +=
                    weight[clear] * StrictMath.expm1(keys * StrictMath.log1p((spared[clear] - 1) / wordsPerSlice()));
        }
        return StrictMath.pow(Math.min(1, wordRate), slices);
    }

    @Override
    public String toString() {
        return "fast, " + slices + " x " + linesPerSlice + " lines, " + bitsPerWord + " bits a word";
    }
}
