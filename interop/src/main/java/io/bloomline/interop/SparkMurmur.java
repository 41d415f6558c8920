package io.bloomline.interop;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Spark's MurmurHash3 x86 32, run twice: the first result seeds the second. They make the low and high half of one
 * long. No hash library has this function, because Spark gives each of the last {@code length % 4} bytes a whole round,
 * sign-extended.
 */
record SparkMurmur(int seed) implements ForeignHash {
    @Override
    public boolean ofBytes(byte @Nullable [] array, long offset, int length, Sink sink) {
        int low = hash(array, offset, length, seed);
        return emit(low, hash(array, offset, length, low), sink);
    }

    @Override
    public boolean ofLong(long key, Sink sink) {
        int low = hash(key, seed);
        return emit(low, hash(key, low), sink);
    }

    private static boolean emit(int low, int high, Sink sink) {
        return sink.accept((long) high << Integer.SIZE | Integer.toUnsignedLong(low), 0);
    }

    private static int hash(byte @Nullable [] array, long offset, int length, int seed) {
        int state = seed;
        long at = offset;
        long end = offset + length;
        for (; end - at >= Integer.BYTES; at += Integer.BYTES) {
            state = round(state, UnsafeApi.getIntUnaligned(array, at));
        }
        for (; at != end; at++) {
            state = round(state, UnsafeApi.getByte(array, at));
        }
        return avalanche(state ^ length);
    }

    private static int hash(long key, int seed) {
        return avalanche(round(round(seed, (int) key), (int) (key >>> Integer.SIZE)) ^ Long.BYTES);
    }

    private static int round(int state, int block) {
        int scrambled = Integer.rotateLeft(block * 0xCC9E2D51, 15) * 0x1B873593;
        return Integer.rotateLeft(state ^ scrambled, 13) * 5 + 0xE6546B64;
    }

    private static int avalanche(int value) {
        int x = (value ^ value >>> 16) * 0x85EBCA6B;
        x = (x ^ x >>> 13) * 0xC2B2AE35;
        return x ^ x >>> 16;
    }
}
