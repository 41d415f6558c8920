package io.bloomline.offheap.file;

import io.bloomline.FilterSpec;
import io.bloomline.layout.CounterLayout;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.chain.WindowSchedule;
import io.bloomline.spec.Specs;
import io.bloomline.support.Limits;
import org.jspecify.annotations.Nullable;

/** What a file says about itself. The last four fields are null or zero for kinds that lack them. */
public record Header(
        FilterKind kind,
        FilterSpec spec,
        long bodyBytes,
        @Nullable CounterLayout counters,
        int generations,
        long ceiling,
        long windowMillis) {
    /** Far above any real chain: generations double before there are many. */
    private static final int MAX_GENERATIONS = 4096;

    private static final long MAX_BODY_BYTES = 1L << 56;

    public Header {
        if (kind != FilterKind.PLAIN) {
            Specs.styleFor(kind.toString(), spec);
        }
        if ((kind == FilterKind.COUNTING) != (counters != null)) {
            throw new IllegalArgumentException("a counting filter has a geometry of counters, and no other kind has");
        }
        if (kind.isChain()) {
            Limits.requireRange("the body's length", bodyBytes, 1, MAX_BODY_BYTES);
            Limits.requireRange("the number of generations", generations, 1, MAX_GENERATIONS);
            Limits.requireRange("the memory ceiling", ceiling, 1, Long.MAX_VALUE);
        } else if (bodyBytes != (counters != null ? counters.sizeInBytes() : spec.sizeInBytes())
                || generations != 0
                || ceiling != 0) {
            throw new IllegalArgumentException("a body of " + bodyBytes + " bytes does not match the geometry");
        }
        boolean windowed = kind == FilterKind.WINDOWED;
        Limits.requireRange(
                "the window",
                windowMillis,
                windowed ? WindowSchedule.MIN_WINDOW_MILLIS : 0,
                windowed ? WindowSchedule.MAX_WINDOW_MILLIS : 0);
    }

    public static Header ofPlain(FilterSpec spec) {
        return new Header(FilterKind.PLAIN, spec, spec.sizeInBytes(), null, 0, 0, 0);
    }

    public static Header ofCounting(FilterSpec spec, CounterLayout counters) {
        return new Header(FilterKind.COUNTING, spec, counters.sizeInBytes(), counters, 0, 0, 0);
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
