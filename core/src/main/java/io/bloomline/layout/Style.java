package io.bloomline.layout;

/** The trade between memory and speed that a spec asks for. */
public enum Style {
    /** Two words in each of a key's lines. */
    DEFAULT(1.2),
    /** As the default, over more lines where that saves memory. */
    COMPACT(1.07),
    /** One word in each of a key's lines. */
    FAST(1.7),
    /** The textbook layout, whose size the user gives. */
    CLASSIC(1);

    private static final double LN2_SQUARED = 0.4804530139182014;

    private final double overhead;

    Style(double overhead) {
        this.overhead = overhead;
    }

    /** The bytes that a layout may take: a fixed factor above an ideal classic filter. */
    public double budget(long keys, double rate) {
        return overhead * (keys * -StrictMath.log(rate) / LN2_SQUARED / Byte.SIZE);
    }

    long maxLinesPerSlice() {
        return this == FAST ? WordLayout.MAX_LINES : MaskLayout.MAX_LINES_PER_SLICE;
    }

    MaskLayout layout(int slices, int bitsPerWord, long linesPerSlice) {
        return switch (this) {
            case DEFAULT, COMPACT -> new LineLayout(slices, bitsPerWord, linesPerSlice);
            case FAST -> new WordLayout(slices, bitsPerWord, linesPerSlice);
            case CLASSIC -> throw new IllegalArgumentException("a classic layout is given, not planned");
        };
    }
}
