package io.bloomline.layout;

import io.bloomline.support.Limits;
import java.util.function.LongFunction;

/**
 * A counting filter's layout. In each of its equal slices a key picks one 64-byte line of 128 counters, and one counter
 * from each quarter of that line. Here a "bit" is a 4-bit counter.
 */
public record CounterLayout(int slices, long linesPerSlice) implements SlicedLayout {
    static final int CODE = 3;

    public static final int QUARTERS = 4;
    public static final int COUNTERS_PER_QUARTER = 32;
    public static final int COUNTERS_PER_LINE = QUARTERS * COUNTERS_PER_QUARTER;

    /** Leaves 24 bits of a hash that do not choose the line, of which the counters take 20. */
    public static final long MAX_LINES_PER_SLICE = (1L << 40) - 1;

    public CounterLayout {
        Limits.requireRange("slices", slices, 1, MAX_SLICES);
        Limits.requireRange("linesPerSlice", linesPerSlice, 1, MAX_LINES_PER_SLICE);
    }

    @Override
    public Geometry geometry() {
        return new Geometry(CODE, slices, 0, linesPerSlice);
    }

    /** The function supplies memory for counts that outgrow four bits. Each result must be one run of addresses. */
    public CountingKernel kernel(Region region, LongFunction<Region> allocateZeroed) {
        return new CountingKernel(this, region, allocateZeroed);
    }

    @Override
    public long bits() {
        return slices * linesPerSlice * COUNTERS_PER_LINE;
    }

    @Override
    public int hashes() {
        return slices * QUARTERS;
    }

    /** Inclusion-exclusion over how many of the probe's counters stay at zero, as in {@link LineLayout}. */
    @Override
    public double rateAt(double keys) {
        double lineRate = 0;
        double weight = 1;
        double spared = 1;
        for (int clear = 1; clear <= QUARTERS; clear++) {
            weight *= -(QUARTERS - clear + 1.0) / clear;
            spared *= 1 - 1.0 / COUNTERS_PER_QUARTER;
            lineRate += weight * StrictMath.expm1(keys * StrictMath.log1p((spared - 1) / linesPerSlice));
        }
        return StrictMath.pow(Math.min(1, lineRate), slices);
    }

    @Override
    public double logClearPerKey() {
        return StrictMath.log1p(-1.0 / COUNTERS_PER_QUARTER / linesPerSlice);
    }
}
