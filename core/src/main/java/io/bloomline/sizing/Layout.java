package io.bloomline.sizing;

/** The geometry of one bit array, and how it behaves under load given perfect hashes. */
public sealed interface Layout permits SlicedLayout, ClassicLayout {
    int LINE_BYTES = 64;
    int LINE_BITS = 512;

    long bits();

    /** The bits that a key sets. */
    int hashes();

    /** The most cache lines that a key touches. */
    int linesPerKey();

    /** The expected false positive rate. */
    double rateAt(double keys);

    /** The logarithm of the chance that one key leaves a given bit clear. */
    double logClearPerKey();

    /** Whole cache lines. */
    default long sizeInBytes() {
        return (bits() + LINE_BITS - 1) / LINE_BITS * LINE_BYTES;
    }

    /** The load at which so many bits are expected to be set. A full array counts as half a bit short of full. */
    default double keysAt(double setBits) {
        if (setBits <= 0) {
            return 0;
        }
        return Math.max(1, StrictMath.log1p(-Math.min(setBits, bits() - 0.5) / bits()) / logClearPerKey());
    }
}
