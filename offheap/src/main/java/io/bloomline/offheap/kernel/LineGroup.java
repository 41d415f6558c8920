package io.bloomline.offheap.kernel;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Direct kernels that are asked as one. The fewer instructions a lookup takes, the more of the next lookup's cache misses
 * overlap its own. So this is a linked list of copied fields: the compiler sets up a loop over an array at great length.
 */
public final class LineGroup {
    /** Never read: it keeps the memory at {@link #base} from being freed. */
    private final LineKernel kernel;

    private final long base;
    private final long lines;
    private final long patterns;
    private final @Nullable LineGroup rest;

    public LineGroup(LineKernel first, @Nullable LineGroup rest) {
        if (!first.isDirect()) {
            throw new IllegalArgumentException(first.layout() + " is not direct");
        }
        kernel = first;
        base = first.base;
        lines = first.linesPerSlice;
        patterns = first.patterns;
        this.rest = rest;
    }

    /** Returns 1 if any kernel holds the hash, and otherwise 0. A boolean here would compile to a branch on the key. */
    public int anyContains(long hash) {
        long table = patterns;
        long firstMask = Probe.firstMask(hash, table);
        long secondMask = Probe.secondMask(hash, table);
        int leadingZeros = 0;
        LineGroup each = this;
        do {
            if (each.patterns != table) {
                table = each.patterns;
                firstMask = Probe.firstMask(hash, table);
                secondMask = Probe.secondMask(hash, table);
            }
            long line = each.base + Probe.lineOffset(hash, each.lines);
            leadingZeros |= Long.numberOfLeadingZeros(LineKernel.missingBits(line, hash, firstMask, secondMask));
            each = each.rest;
        } while (each != null);
        Reference.reachabilityFence(this);
        // Only a zero has 64 of them.
        return leadingZeros >>> 6;
    }
}
