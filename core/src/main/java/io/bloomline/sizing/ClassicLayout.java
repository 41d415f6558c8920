package io.bloomline.sizing;

/** The textbook filter: each of a key's indexes falls anywhere in the array. */
public record ClassicLayout(long bits, int hashes) implements Layout {
    /** 4 TiB, which keeps every byte offset and bit count far from overflow. */
    private static final long MAX_BITS = 1L << 45;

    /** 64 indexes at half fill already give a rate of 2^-64. */
    private static final int MAX_HASHES = 64;

    public ClassicLayout {
        Limits.requireRange("bits", bits, 1, MAX_BITS);
        Limits.requireRange("hashes", hashes, 1, MAX_HASHES);
    }

    @Override
    public int linesPerKey() {
        return hashes;
    }

    @Override
    public double rateAt(double keys) {
        return keys == 0 ? 0 : StrictMath.pow(-StrictMath.expm1(keys * logClearPerKey()), hashes);
    }

    @Override
    public double logClearPerKey() {
        return hashes * StrictMath.log1p(-1.0 / bits);
    }

    @Override
    public String toString() {
        return "classic, " + bits + " bits, " + hashes + " hashes";
    }
}
