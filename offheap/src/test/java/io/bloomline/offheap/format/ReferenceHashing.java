package io.bloomline.offheap.format;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.openhft.hashing.Access;
import net.openhft.hashing.LongHashFunction;

/** The part of {@link ReferenceReader} that follows the section "Hashing". */
final class ReferenceHashing {
    static final long G = 0x9E3779B97F4A7C15L;
    private static final long M1 = 0x3C79AC492BA7B653L;
    private static final long M2 = 0x1C69B3F74AC4AE35L;
    private static final long[] SECRET = {
        0x2D358DCCAA6C78A5L, 0x8BB84B93962EACC9L, 0x4B33A62ED433D4A3L, 0x4D5A2DA51DE1AA47L,
        0xA0761D6478BD642FL, 0xE7037ED1A0B428DBL, 0x90ED1765281C388CL, 0xAAAAAAAAAAAAAAAAL
    };

    /** The hash library's own array access goes through sun.misc.Unsafe, which warns on JDK 25. */
    private static final Access<byte[]> BYTE_BY_BYTE = new Access<>() {
        @Override
        public int getByte(byte[] input, long offset) {
            return input[(int) offset];
        }

        @Override
        public ByteOrder byteOrder(byte[] input) {
            return ByteOrder.LITTLE_ENDIAN;
        }

        @Override
        protected Access<byte[]> reverseAccess() {
            throw new UnsupportedOperationException("both hashes read little-endian words");
        }
    };

    private ReferenceHashing() {}

    static byte[] lowerCase(byte[] key) {
        byte[] folded = new byte[key.length];
        for (int i = 0; i < key.length; i++) {
            folded[i] = (byte) (key[i] >= 0x41 && key[i] <= 0x5A ? key[i] + 0x20 : key[i]);
        }
        return folded;
    }

    static byte[] bytesOf(long key) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(key)
                .array();
    }

    /** The byte key of several fields, each a Long or a byte array. */
    static byte[] bytesOfFields(Object... fields) {
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        for (Object field : fields) {
            if (field instanceof Long v) {
                IntStream.rangeClosed(0, 8).forEach(i -> key.write(0x80 + (int) (v >>> 7 * i & 0x7F)));
                key.write(0xC0 + (int) (v >>> 63));
            } else if (field instanceof byte[] bytes) {
                key.writeBytes(bytes);
                IntStream.rangeClosed(0, 3).forEach(i -> key.write(0x80 + (bytes.length >>> 7 * i & 0x7F)));
            }
        }
        return key.toByteArray();
    }

    static long hash(int code, long seed, byte[] key) {
        if (code == 1) {
            return mix(ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).getLong() + mix(seed + G));
        }
        if (code == 2) {
            return LongHashFunction.xx(seed).hash(key, BYTE_BY_BYTE, 0, key.length);
        }
        if (code == 4) {
            return rapidhash(key, seed);
        }
        ReferenceReader.require(code == 3, "hash");
        long city = LongHashFunction.city_1_1().hash(key, BYTE_BY_BYTE, 0, key.length);
        if (seed == 0) {
            return city;
        }
        long k = 0x9DDFEA08EB382D69L;
        long a = ((city - 0x9AE16A3B2F90404FL) ^ seed) * k;
        long b = (seed ^ a ^ a >>> 47) * k;
        return (b ^ b >>> 47) * k;
    }

    static long mix(long input) {
        long x = (input ^ input >>> 27) * M1;
        x = (x ^ x >>> 33) * M2;
        return x ^ x >>> 27;
    }

    static long next(long hash) {
        long x = (hash + G) * M1;
        return x ^ x >>> 32;
    }

    private static long rapidhash(byte[] key, long seed) {
        ByteBuffer bytes = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
        int n = key.length;
        long s = seed ^ fold(seed ^ SECRET[2], SECRET[1]);
        int at = 0;
        long a = 0;
        long b = 0;
        if (n > 16) {
            long[] lanes = new long[7];
            Arrays.fill(lanes, s);
            for (; n - at > 112; at += 112) {
                for (int i = 0; i < 7; i++) {
                    lanes[i] = absorb(bytes, at + 16 * i, SECRET[i], lanes[i]);
                }
            }
            s = Arrays.stream(lanes).reduce(0, (x, y) -> x ^ y);
            int[] secrets = {2, 2, 1, 1, 2, 1};
            for (int i = 0; at + 16 * i + 16 < n; i++) {
                s = absorb(bytes, at + 16 * i, SECRET[secrets[i]], s);
            }
            a = bytes.getLong(n - 16) ^ (n - at);
            b = bytes.getLong(n - 8);
        } else if (n >= 4) {
            s ^= n;
            a = n >= 8 ? bytes.getLong(0) : Integer.toUnsignedLong(bytes.getInt(0));
            b = n >= 8 ? bytes.getLong(n - 8) : Integer.toUnsignedLong(bytes.getInt(n - 4));
        } else if (n > 0) {
            a = Byte.toUnsignedLong(key[0]) << 45 | Byte.toUnsignedLong(key[n - 1]);
            b = Byte.toUnsignedLong(key[n >> 1]);
        }
        a ^= SECRET[1];
        b ^= s;
        return fold(a * b ^ SECRET[7], high(a, b) ^ SECRET[1] ^ (n - at));
    }

    private static long absorb(ByteBuffer bytes, int at, long secret, long state) {
        return fold(bytes.getLong(at) ^ secret, bytes.getLong(at + 8) ^ state);
    }

    private static long fold(long x, long y) {
        return x * y ^ high(x, y);
    }

    /** The upper 64 bits of the unsigned product. */
    private static long high(long x, long y) {
        return Math.multiplyHigh(x, y) + (x < 0 ? y : 0) + (y < 0 ? x : 0);
    }
}
