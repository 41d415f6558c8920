package io.bloomline.offheap.kernel;

import java.lang.ref.Reference;
import java.util.List;

/**
 * Direct kernels with the same masks, asked as one. Their geometry lies in one flat array, since the fewer instructions
 * a lookup takes, the more of the next lookup's cache misses overlap its own.
 */
public final class LineGroup {
    /** Held for their memory's sake. */
    private final List<LineKernel> kernels;

    private final long patterns;

    /** Each kernel's address, then its number of lines. */
    private final long[] geometry;

    private LineGroup(List<LineKernel> kernels, long patterns) {
        this.kernels = kernels;
        this.patterns = patterns;
        geometry = new long[2 * kernels.size()];
        for (int i = 0; i < kernels.size(); i++) {
            geometry[2 * i] = kernels.get(i).base;
            geometry[2 * i + 1] = kernels.get(i).linesPerSlice;
        }
    }

    /** Groups as many kernels from the start of the list as it can, which may be none. */
    public static LineGroup ofLeading(List<LineKernel> kernels) {
        long patterns = kernels.get(0).patterns;
        return new LineGroup(
                kernels.stream()
                        .takeWhile(kernel -> kernel.isDirect() && kernel.patterns == patterns)
                        .toList(),
                patterns);
    }

    public int size() {
        return kernels.size();
    }

    /** Returns 1 if any of the first {@code count} kernels holds the hash, and otherwise 0. */
    public int anyContains(long hash, int count) {
        long firstMask = Probe.firstMask(hash, patterns);
        long secondMask = Probe.secondMask(hash, patterns);
        long[] flat = geometry;
        // No exit at a hit, since a branch on the key is mispredicted. Only a zero has 64 leading zeros.
        int leadingZeros = 0;
        for (int at = 0; at < 2 * count; at += 2) {
            long line = flat[at] + Probe.lineOffset(hash, flat[at + 1]);
            leadingZeros |= Long.numberOfLeadingZeros(LineKernel.missingBits(line, hash, firstMask, secondMask));
        }
        Reference.reachabilityFence(this);
        return leadingZeros >>> 6;
    }
}
