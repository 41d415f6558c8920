package io.bloomline.layout;

import io.bloomline.hash.Mixer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.LongStream;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * The masks that keys set in words: fixed tables of random patterns, each used under 64 rotations. A table gives exactly
 * {@code bitsPerWord} distinct bits for one load, so one kernel serves every rate. The tables are part of the format.
 */
final class Patterns {
    private static final int COUNT = 1024;

    /** The chance that two keys draw the same pattern and rotation. */
    static final double SAME_MASK = 1.0 / (COUNT * Long.SIZE);

    /** The chance that two keys draw the same pattern. */
    static final double SAME_PATTERN = 1.0 / COUNT;

    private static final int TABLE_BYTES = COUNT * Long.BYTES;

    private Patterns() {}

    /** The address of the table whose patterns have so many bits. */
    static long table(int bitsPerWord) {
        return Tables.ADDRESS + (long) (bitsPerWord - 1) * TABLE_BYTES;
    }

    /** Ten bits of the hash, from {@code firstBit} up, pick the pattern. Its six lowest bits pick the rotation. */
    static long mask(long table, long hash, int firstBit) {
        long entry = hash >>> firstBit - 3 & TABLE_BYTES - Long.BYTES;
        return Long.rotateLeft(UnsafeApi.getLong(table + entry), (int) hash);
    }

    /** The positions of a mask's bits, in a word at this byte offset. */
    static LongStream positions(long wordOffset, long mask) {
        return LongStream.range(0, Long.SIZE)
                .filter(bit -> (mask >>> bit & 1) != 0)
                .map(bit -> wordOffset * Byte.SIZE + bit);
    }

    /** At index {@code c}, the inclusion-exclusion weight of {@code c} of a mask's bits staying clear. */
    static double[] weights(int bitsPerWord) {
        double[] weight = new double[bitsPerWord + 1];
        weight[0] = 1;
        for (int clear = 1; clear <= bitsPerWord; clear++) {
            weight[clear] = -weight[clear - 1] * (bitsPerWord - clear + 1) / clear;
        }
        return weight;
    }

    /** At index {@code c}, the chance that another key's mask misses {@code c} given bits of this key's mask. */
    static double[] missChances(int bitsPerWord) {
        double[] misses = new double[bitsPerWord + 1];
        misses[0] = 1;
        double chance = 1 - SAME_MASK;
        for (int clear = 1; clear <= bitsPerWord; clear++) {
            chance *= (double) (Long.SIZE - bitsPerWord - clear + 1) / (Long.SIZE - clear + 1);
            misses[clear] = chance;
        }
        return misses;
    }

    /** At index {@code s}, the chance that a word with {@code s} bits set has all the bits of a random mask. */
    static double[] coverChances(int bitsPerWord) {
        double[] covers = new double[Long.SIZE + 1];
        covers[Long.SIZE] = 1;
        for (int set = Long.SIZE; set > bitsPerWord; set--) {
            covers[set - 1] = covers[set] * (set - bitsPerWord) / set;
        }
        return covers;
    }

    /** Made on first use, so that sizing a filter needs neither the tables nor raw memory access. */
    private static final class Tables {
        /** Off-heap to spare each probe a bounds check. The buffer is freed when this class is unloaded. */
        private static final ByteBuffer BUFFER = generate();

        static final long ADDRESS = BufferUtil.address(BUFFER);

        private static ByteBuffer generate() {
            ByteBuffer tables = ByteBuffer.allocateDirect(MaskLayout.MAX_BITS_PER_WORD * TABLE_BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN);
            long state = 0;
            for (int bits = 1; bits <= MaskLayout.MAX_BITS_PER_WORD; bits++) {
                for (int i = 0; i < COUNT; i++) {
                    long pattern = 0;
                    while (Long.bitCount(pattern) < bits) {
                        state += Mixer.GOLDEN;
                        pattern |= 1L << (Mixer.mix(state) >>> 58);
                    }
                    tables.putLong(pattern);
                }
            }
            return tables;
        }
    }
}
