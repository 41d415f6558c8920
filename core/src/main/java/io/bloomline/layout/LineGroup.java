package io.bloomline.layout;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Direct kernels that are asked as one. The fewer instructions a lookup takes, the more of the next lookup's cache misses
 * overlap its own. So this is a linked list of copied fields: the compiler sets up a loop over an array at great length.
 */
public final class LineGroup {
    /** Never read: it keeps the memory at {@link #base} from being freed. */
    private final Kernel kernel;

    private final long base;
    private final long lines;
    private final long patterns;
    private final @Nullable LineGroup rest;

    public static boolean takes(Kernel kernel) {
        return kernel instanceof OneLineKernel;
    }

    public LineGroup(Kernel member, @Nullable LineGroup rest) {
        OneLineKernel first = (OneLineKernel) member;
        kernel = first;
        base = first.base;
        lines = first.linesPerSlice;
        patterns = first.table;
        this.rest = rest;
    }

    /** Returns 1 if any kernel holds the hash, and otherwise 0. A boolean here would compile to a branch on the key. */
    public int anyContains(long hash) {
        long table = patterns;
        long firstMask = LineLayout.firstMask(hash, table);
        long secondMask = LineLayout.secondMask(hash, table);
        int leadingZeros = 0;
        LineGroup each = this;
        do {
            if (each.patterns != table) {
                table = each.patterns;
                firstMask = LineLayout.firstMask(hash, table);
                secondMask = LineLayout.secondMask(hash, table);
            }
            long line = each.base + LineKernel.lineInSlice(hash, each.lines);
            leadingZeros |= Long.numberOfLeadingZeros(LineKernel.missingBits(null, line, hash, firstMask, secondMask));
            each = each.rest;
        } while (each != null);
        Reference.reachabilityFence(this);
        // Only a zero has 64 of them.
        return leadingZeros >>> 6;
    }
}
