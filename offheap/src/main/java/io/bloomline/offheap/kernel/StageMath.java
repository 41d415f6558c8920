package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import java.util.Objects;
import org.agrona.UnsafeApi;

/**
 * The arithmetic of a batch, which touches no filter. Each step is a loop of its own: the processor overlaps many more
 * rounds of a short loop than of a long one. A subclass does the same with the Vector API.
 */
class StageMath {
    private static final long BOOLEANS_START = UnsafeApi.arrayBaseOffset(boolean[].class);

    /** Hashes long keys into {@code hashes}, from its index 0. */
    void mix(long[] keys, int from, int count, long mixOffset, long[] hashes) {
        // In place, since the compiler vectorizes a loop only if it knows how its arrays overlap.
        System.arraycopy(keys, from, hashes, 0, count);
        for (int i = 0; i < count; i++) {
            hashes[i] = Mixer.mix(hashes[i] + mixOffset);
        }
    }

    /** Puts {@code start} plus each hash's line offset into {@code lines}, from its index 0. */
    void locate(long[] hashes, int from, int count, long linesPerSlice, long start, long[] lines) {
        for (int i = 0; i < count; i++) {
            lines[i] = start + Probe.lineOffset(hashes[from + i], linesPerSlice);
        }
    }

    /** Writes which words are zero into {@code found}, from index {@code at}, and counts them. */
    int report(long[] missing, int count, boolean[] found, int at) {
        Objects.checkFromIndexSize(at, count, found.length);
        long start = BOOLEANS_START + at;
        int trues = 0;
        for (int i = 0; i < count; i++) {
            int present = LineKernel.isZero(missing[i]);
            // Stored as a byte, since turning the number into a boolean doubles the loop's time.
            UnsafeApi.putByte(found, start + i, (byte) present);
            trues += present;
        }
        return trues;
    }
}
