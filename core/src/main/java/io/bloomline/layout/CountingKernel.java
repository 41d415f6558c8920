package io.bloomline.layout;

import static io.bloomline.layout.CounterLayout.COUNTERS_PER_QUARTER;
import static io.bloomline.layout.CounterLayout.QUARTERS;

import io.bloomline.hash.Mixer;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * Four 4-bit counters in each of a key's lines, one from each quarter. Five bits of the slice's hash pick each, from
 * the lowest up, which is part of the file format.
 *
 * <p>Every add steps all of the key's counters, in one order. It wins if it takes from zero the last counter that it had
 * read as zero: the earlier ones have had its step and the later ones were in use, so that step completes the key.
 * Another key can easily take one counter in mid-call, so an add also wins if, after all its steps, one of its counters
 * stands at 1. No other add of the key has then won, and any that finishes later finds every counter at 2 or more.
 */
public final class CountingKernel extends Kernel {
    private static final int COUNTER_BITS = 4;
    private static final int PICK_BITS = 5;
    private static final int QUARTER_BYTES = Layout.LINE_BYTES / QUARTERS;
    private static final long SATURATED = 15;
    private static final long LOW_BIT_OF_EACH = 0x1111111111111111L;

    private final int slices;
    private final long linesPerSlice;

    CountingKernel(CounterLayout layout, Region region) {
        super(layout, region);
        slices = layout.slices();
        linesPerSlice = layout.linesPerSlice();
    }

    private long lineAddress(int slice, long hash) {
        return region.addressOf((slice * linesPerSlice + Mixer.scale(hash, linesPerSlice)) * Layout.LINE_BYTES);
    }

    @Override
    boolean test(long hash) {
        return countersBelow(1, hash) == 0;
    }

    /** A bit for each of the key's counters that is below the limit: four to a slice, the first slice's lowest. */
    private long countersBelow(long limit, long firstHash) {
        long below = quartersBelow(limit, lineAddress(0, firstHash), firstHash);
        long hash = firstHash;
        for (int slice = 1; slice < slices; slice++) {
            hash = Mixer.next(hash);
            below |= quartersBelow(limit, lineAddress(slice, hash), hash) << slice * QUARTERS;
        }
        Reference.reachabilityFence(this);
        return below;
    }

    private static long quartersBelow(long limit, long line, long hash) {
        long below = 0;
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            long value = UnsafeApi.getLong(wordOf(line, hash, quarter)) >>> shiftOf(hash, quarter) & SATURATED;
            below |= value - limit >> 63 & 1 << quarter;
        }
        return below;
    }

    private static long wordOf(long line, long hash, int quarter) {
        return line + quarter * QUARTER_BYTES + (hash >>> quarter * PICK_BITS + 1 & Long.BYTES);
    }

    private static int shiftOf(long hash, int quarter) {
        return (int) (hash >>> quarter * PICK_BITS) * COUNTER_BITS;
    }

    @Override
    boolean set(long hash) {
        long zeros = countersBelow(1, hash);
        long wereZero = stepAll(hash, 1);
        return zeros != 0 && ((Long.highestOneBit(zeros) & wereZero) != 0 || countersBelow(2, hash) != 0);
    }

    /** Takes one from each of the key's counters, unless one of them is zero. */
    public boolean remove(long hash) {
        boolean present = test(hash);
        if (present) {
            stepAll(hash, -1);
        }
        return present;
    }

    /** Steps the key's counters in order, and returns a bit, as in {@link #countersBelow}, for each that was zero. */
    private long stepAll(long firstHash, long delta) {
        long wereZero = stepLine(lineAddress(0, firstHash), firstHash, delta);
        long hash = firstHash;
        for (int slice = 1; slice < slices; slice++) {
            hash = Mixer.next(hash);
            wereZero |= stepLine(lineAddress(slice, hash), hash, delta) << slice * QUARTERS;
        }
        Reference.reachabilityFence(this);
        return wereZero;
    }

    private static long stepLine(long line, long hash, long delta) {
        long wereZero = 0;
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            wereZero |= step(wordOf(line, hash, quarter), shiftOf(hash, quarter), delta) - 1 >> 63 & 1 << quarter;
        }
        return wereZero;
    }

    /** Returns the counter's earlier value. A saturated counter has lost count, so it never moves again. */
    private static long step(long address, int shift, long delta) {
        long word = UnsafeApi.getLongVolatile(null, address);
        while (true) {
            long value = word >>> shift & SATURATED;
            if (value == SATURATED || value + delta < 0) {
                return value;
            }
            long witness = UnsafeApi.compareAndExchangeLong(null, address, word, word + (delta << shift));
            if (witness == word) {
                return value;
            }
            word = witness;
        }
    }

    @Override
    public Census census(long maxLines) {
        return censusOfSlices((CounterLayout) layout(), maxLines, this::scan);
    }

    private Fill scan(long from, long to) {
        long inUse = 0;
        double hits = 0;
        for (long at = from; at < to; at += Layout.LINE_BYTES) {
            double chance = 1;
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                long address = region.addressOf(at) + quarter * QUARTER_BYTES;
                int inQuarter = nonZero(UnsafeApi.getLong(address)) + nonZero(UnsafeApi.getLong(address + Long.BYTES));
                inUse += inQuarter;
                chance *= (double) inQuarter / COUNTERS_PER_QUARTER;
            }
            hits += chance;
        }
        return new Fill(inUse, hits);
    }

    private static int nonZero(long counters) {
        long pairs = counters | counters >>> 2;
        return Long.bitCount((pairs | pairs >>> 1) & LOW_BIT_OF_EACH);
    }
}
