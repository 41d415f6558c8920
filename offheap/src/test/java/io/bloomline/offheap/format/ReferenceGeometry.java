package io.bloomline.offheap.format;

import static io.bloomline.offheap.format.ReferenceHashing.G;
import static io.bloomline.offheap.format.ReferenceHashing.mix;
import static io.bloomline.offheap.format.ReferenceHashing.next;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The part of {@link ReferenceReader} that follows the sections "Geometry" and "Positions". */
record ReferenceGeometry(int layout, int probes, int bitsPerWord, long length) {
    static final long[][] PATTERNS = patterns();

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
}
