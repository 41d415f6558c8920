package io.bloomline.layout;

/** What a scan of one or more bit arrays found, scaled up if it was a sample. */
public record Census(double setBits, long totalBits, double keys, double rate) {
    public static final Census EMPTY = new Census(0, 0, 0, 0);

    /** Scan every line. */
    public static final long ALL_LINES = Long.MAX_VALUE;

    /** 256 KiB, which estimates the keys of a full filter to about 0.3%. */
    public static final long SAMPLE_LINES = 4096;

    /** Both arrays together, where a key is present if either has it. */
    public Census plus(Census other) {
        return new Census(
                setBits + other.setBits,
                totalBits + other.totalBits,
                keys + other.keys,
                rate + other.rate - rate * other.rate);
    }

    /** The margin is over four standard errors, from a sample too, so a filter at its capacity is not flagged. */
    public boolean exceeds(long capacity) {
        return keys > 1.02 * capacity + 2 * Math.sqrt((double) capacity);
    }
}
