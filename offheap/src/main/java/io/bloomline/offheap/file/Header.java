package io.bloomline.offheap.file;

import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.chain.WindowSchedule;
import io.bloomline.offheap.kernel.CountingKernel;
import io.bloomline.sizing.Limits;
import io.bloomline.sizing.Plan;

/** What a file says about itself. The last three fields are zero for kinds that lack them. */
public record Header(FilterKind kind, Plan spec, long bodyBytes, int generations, long ceiling, long windowMillis) {
    /** Far above any real chain: generations double before there are many. */
    private static final int MAX_GENERATIONS = 4096;

    private static final long MAX_BODY_BYTES = 1L << 56;

    public Header {
        if (kind != FilterKind.PLAIN) {
            spec.lineLayoutFor(kind.toString());
        }
        if (kind.isChain()) {
            Limits.requireRange("the body's length", bodyBytes, 1, MAX_BODY_BYTES);
            Limits.requireRange("the number of generations", generations, 1, MAX_GENERATIONS);
            Limits.requireRange("the memory ceiling", ceiling, 1, Long.MAX_VALUE);
        } else if (bodyBytes != arrayBytes(kind, spec) || generations != 0 || ceiling != 0) {
            throw new IllegalArgumentException("a body of " + bodyBytes + " bytes does not match the geometry");
        }
        boolean windowed = kind == FilterKind.WINDOWED;
        Limits.requireRange(
                "the window",
                windowMillis,
                windowed ? WindowSchedule.MIN_WINDOW_MILLIS : 0,
                windowed ? WindowSchedule.MAX_WINDOW_MILLIS : 0);
    }

    /** The header of a plain or counting filter. */
    public static Header ofArray(FilterKind kind, Plan spec) {
        return new Header(kind, spec, arrayBytes(kind, spec), 0, 0, 0);
    }

    private static long arrayBytes(FilterKind kind, Plan spec) {
        return kind == FilterKind.COUNTING ? CountingKernel.sizeInBytes(spec.layout()) : spec.sizeInBytes();
    }

    public long fileBytes() {
        return sealOffset() + FormatDescriptor.SEAL_BYTES;
    }

    long sealOffset() {
        return FormatDescriptor.HEADER_BYTES + bodyBytes;
    }

    void requireKind(FilterKind wanted) throws FilterFormatException {
        if (kind != wanted) {
            throw new FilterFormatException("it holds a " + kind + " filter, where a " + wanted + " one is needed");
        }
    }
}
