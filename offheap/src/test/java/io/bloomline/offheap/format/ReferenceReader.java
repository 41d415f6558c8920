package io.bloomline.offheap.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import net.openhft.hashing.Access;
import net.openhft.hashing.LongHashFunction;

/** A reader that follows docs/format.md step by step. It must use no class of Bloomline's. */
final class ReferenceReader {
    private static final long G = 0x9E3779B97F4A7C15L;
    private static final long M1 = 0x3C79AC492BA7B653L;
    private static final long M2 = 0x1C69B3F74AC4AE35L;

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

    static final long[][] PATTERNS = patterns();

    final boolean sealed;
    private final ByteBuffer file;
    private final int kind;
    private final List<BitArray> arrays = new ArrayList<>();

    ReferenceReader(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        require(text(0, 8).equals("BLOOMLIN") && file.getInt(8) == 1 && hasChecksum(0, 124), "header");
        kind = file.get(12);
        int sealAt = 128 + (int) file.getLong(56);
        require(bytes.length == sealAt + 8, "length");
        String tag = text(sealAt + 4, 4);
        sealed = tag.equals("SEAL");
        require(sealed ? hasChecksum(128, sealAt) : kind == 1 && (tag.equals("OPEN") || tag.equals("SHUT")), "seal");

        int at = 128;
        if (kind <= 2) {
            Geometry geometry = geometryAt(kind == 1 ? 40 : 88);
            arrays.add(new BitArray(geometry, at, 0));
            at += geometry.bytes();
        }
        for (int generation = 0; generation < file.getInt(80); generation++) {
            require(hasChecksum(at, at + 60), "generation");
            arrays.add(new BitArray(geometryAt(at), at + 64, file.getLong(at + 32)));
            at += 64 + geometryAt(at).bytes();
        }
        require(at == sealAt, "body");
    }

    boolean takesLongs() {
        return file.get(13) == 1;
    }

    /** A long key is given as its 8 little-endian bytes. */
    boolean mightContain(byte[] key, long clock) {
        byte[] folded = key.clone();
        for (int i = 0; file.get(13) == 3 && i < key.length; i++) {
            folded[i] = (byte) (key[i] >= 0x41 && key[i] <= 0x5A ? key[i] + 0x20 : key[i]);
        }
        long hash = hash(file.get(14), file.getLong(16), folded);
        long now = Math.max(clock, arrays.get(0).latestAdd());
        for (BitArray array : arrays) {
            if (kind == 4 && now - array.latestAdd() > file.getLong(64)) {
                return false;
            }
            if (array.geometry().positions(hash).stream().allMatch(position -> isSet(array.start(), position))) {
                return true;
            }
        }
        return false;
    }

    private boolean isSet(int start, long position) {
        return kind == 2
                ? (file.get(start + (int) (position / 2)) >> 4 * (position % 2) & 15) != 0
                : (file.get(start + (int) (position / 8)) >> position % 8 & 1) != 0;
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
            return Hashing.rapidhashV3(seed).hashBytesToLong(key);
        }
        require(code == 3, "hash");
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

    private static long[][] patterns() {
        long[][] patterns = new long[9][1024];
        long state = 0;
        for (int b = 1; b <= 8; b++) {
            for (int i = 0; i < 1024; i++) {
                while (Long.bitCount(patterns[b][i]) < b) {
                    state += G;
                    patterns[b][i] |= 1L << (mix(state) >>> 58);
                }
            }
        }
        return patterns;
    }

    private Geometry geometryAt(int at) {
        return new Geometry(file.get(at), file.get(at + 1), file.get(at + 2), file.getLong(at + 8));
    }

    private String text(int at, int length) {
        return new String(file.array(), at, length, US_ASCII);
    }

    private boolean hasChecksum(int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(file.array(), from, to - from);
        return file.getInt(to) == (int) crc.getValue();
    }

    private static void require(boolean condition, String part) {
        if (!condition) {
            throw new IllegalArgumentException("bad " + part);
        }
    }

    record Geometry(int layout, int probes, int bitsPerWord, long length) {
        int bytes() {
            return (int) (layout == 2 ? (length + 511) / 512 * 64 : 64 * probes * length);
        }

        List<Long> positions(long firstHash) {
            List<Long> positions = new ArrayList<>();
            long h = firstHash;
            for (int slice = 0; slice < probes; slice++, h = next(h)) {
                if (layout == 2) {
                    positions.add(Long.remainderUnsigned(h, length));
                    continue;
                }
                if (layout == 4) {
                    long word = (h >>> 29) * 8 * length >>> 35;
                    addMask(positions, 512 * slice * length + 64 * word, h >>> 6, h);
                    continue;
                }
                long line = BigInteger.valueOf(h >>> 1)
                        .multiply(BigInteger.valueOf(length))
                        .shiftRight(63)
                        .longValueExact();
                for (int quarter = 0; layout == 3 && quarter < 4; quarter++) {
                    positions.add(128 * (slice * length + line) + 32 * quarter + (h >>> 5 * quarter & 31));
                }
                for (int half = 0; layout == 1 && half < 2; half++) {
                    long word = 4 * half + (h >>> 6 + 2 * half & 3);
                    addMask(positions, 512 * (slice * length + line) + 64 * word, h >>> 10 + 10 * half, h);
                }
            }
            return positions;
        }

        private void addMask(List<Long> positions, long wordStart, long pattern, long h) {
            long mask = Long.rotateLeft(PATTERNS[bitsPerWord][(int) (pattern & 1023)], (int) h & 63);
            for (int bit = 0; bit < 64; bit++) {
                if ((mask >>> bit & 1) != 0) {
                    positions.add(wordStart + bit);
                }
            }
        }
    }

    private record BitArray(Geometry geometry, int start, long latestAdd) {}
}
