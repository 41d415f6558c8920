package io.bloomline.cli.simulator;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.Limits;
import io.bloomline.sizing.LineLayout;
import io.bloomline.sizing.Plan;

/** Turns a geometry that a person picks into a spec. The public API would plan the line layout's geometry itself. */
final class Geometry {
    /** One word. */
    private static final int MIN_BITS = 64;

    /** 12 KiB, beyond which a screen cannot show each bit. */
    private static final int MAX_BITS = 98_304;

    private static final int MAX_HASHES = 32;
    private static final int MAX_LINES_PER_KEY = 4;
    private static final int WORDS_PER_LINE = 2;

    private Geometry() {}

    static FilterSpec classic(int bits, int hashes) {
        Limits.requireRange("bits", bits, MIN_BITS, MAX_BITS);
        Limits.requireRange("hashes", hashes, 1, MAX_HASHES);
        return FilterSpec.classic(KeyType.BYTES, bits, hashes);
    }

    /** As in a classic spec, the capacity is the load at which half the bits are set. */
    static FilterSpec lines(int bits, int hashes, int linesPerKey) {
        Limits.requireRange("linesPerKey", linesPerKey, 1, MAX_LINES_PER_KEY);
        int linesBits = linesPerKey * Layout.LINE_BITS;
        int words = linesPerKey * WORDS_PER_LINE;
        requireMultiple("bits", bits, linesBits, MAX_BITS);
        requireMultiple("hashes", hashes, words, Math.min(MAX_HASHES, words * LineLayout.MAX_BITS_PER_WORD));
        LineLayout layout = new LineLayout(linesPerKey, hashes / words, bits / linesBits);
        long capacity = Math.round(layout.keysAt(bits / 2.0));
        return new Plan(KeyType.BYTES, HashAlgorithm.XXH_64, 0, capacity, layout.rateAt(capacity), false, layout);
    }

    private static void requireMultiple(String name, int value, int unit, int max) {
        Limits.requireRange(name, value, unit, max);
        if (value % unit != 0) {
            throw new IllegalArgumentException(
                    name + " must be a multiple of " + unit + " in this layout, but is " + value);
        }
    }
}
