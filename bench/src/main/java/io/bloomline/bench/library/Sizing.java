package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;

/**
 * What a filter is asked to hold.
 *
 * @param bitsPerKey the memory that gives the rate, for the peers that cannot be asked for a rate
 */
public record Sizing(Form form, long keys, double rate, double bitsPerKey) {
    /** What the textbook filter needs. */
    public static double classicBitsPerKey(double rate) {
        return -Math.log(rate) / (Math.log(2) * Math.log(2));
    }

    public static Sizing classic(Form form, long keys, double rate) {
        return new Sizing(form, keys, rate, classicBitsPerKey(rate));
    }

    public Sizing withKeys(long otherKeys) {
        return new Sizing(form, otherKeys, rate, bitsPerKey);
    }

    /** The array's length in longs, rounded up to whole cache lines. */
    int words() {
        return Math.toIntExact(8 * (long) Math.ceil(keys * bitsPerKey / 512));
    }

    public long bits() {
        return (long) words() * Long.SIZE;
    }

    /** The bits of a filter that counts them in an int. */
    int intBits() {
        if (bits() > Integer.MAX_VALUE) {
            throw new OutOfReach("holds at most 2^31 bits");
        }
        return (int) bits();
    }

    int classicHashes() {
        return (int) Math.round(-Math.log(rate) / Math.log(2));
    }
}
