package io.bloomline.layout;

import static io.bloomline.layout.CounterLayout.COUNTERS_PER_QUARTER;
import static io.bloomline.layout.CounterLayout.QUARTERS;
import static io.bloomline.layout.WideCounters.LOW_BIT_OF_EACH;
import static io.bloomline.layout.WideCounters.MOVED;
import static io.bloomline.layout.WideCounters.NARROW_BITS;

import io.bloomline.hash.Mixer;
import java.lang.ref.Reference;
import java.util.function.LongFunction;
import org.agrona.UnsafeApi;

/*
 * One winner, without a lock, even while other keys are removed. An add raises its counters in order, but passes over
 * the first one that it finds at zero, and raises that one last. It wins if that step starts from zero. It then holds a
 * count on all the others, which no remove of another key can take, so the key is complete from that step on and no
 * second add can start one of its counters from zero. Nor can both of two racers lose: whoever takes the lowest empty
 * counter from zero must have saved it for last.
 *
 * Another key's add can easily take that one counter in mid-call. So an add also wins if, after all its steps, one of
 * its counters stands at 1. No other add of the key has then raised them all, and any that does so later finds them in
 * use.
 */

/**
 * Four 4-bit counters in each of a key's lines, one from each quarter. Five bits of the slice's hash pick each, from
 * the lowest up, which is part of the file format. Counts of 15 and more are in {@link WideCounters}.
 */
public final class CountingKernel extends Kernel {
    private static final int PICK_BITS = 5;
    private static final int QUARTER_BYTES = Layout.LINE_BYTES / QUARTERS;
    private static final int NONE = -1;

    private final int slices;
    private final long linesPerSlice;
    private final WideCounters wide;

    CountingKernel(CounterLayout layout, Region region, LongFunction<Region> allocateZeroed) {
        super(layout, region);
        slices = layout.slices();
        linesPerSlice = layout.linesPerSlice();
        wide = new WideCounters(region, slices * linesPerSlice, allocateZeroed);
    }

    public WideCounters wide() {
        return wide;
    }

    private long lineOf(int slice, long hash) {
        return (slice * linesPerSlice + Mixer.scale(hash, linesPerSlice)) * Layout.LINE_BYTES;
    }

    /** The index in its line of a key's counter. */
    private static int counterOf(long hash, int quarter) {
        return quarter * COUNTERS_PER_QUARTER + ((int) hash >>> quarter * PICK_BITS & COUNTERS_PER_QUARTER - 1);
    }

    /** The offset in its line of a counter's word. */
    private static int wordOf(int counter) {
        return counter >>> 1 & -Long.BYTES;
    }

    @Override
    boolean test(long hash) {
        boolean present = hasNoNarrowZero(hash);
        return wide.isEmpty() ? present : present && count(hash) > 0;
    }

    /** Has no branch on what it loads, so that the cache misses of all slices overlap. */
    private boolean hasNoNarrowZero(long firstHash) {
        long negativeIfZero = negativeIfAnyZero(region.addressOf(lineOf(0, firstHash)), firstHash);
        long hash = firstHash;
        for (int slice = 1; slice < slices; slice++) {
            hash = Mixer.next(hash);
            negativeIfZero |= negativeIfAnyZero(region.addressOf(lineOf(slice, hash)), hash);
        }
        Reference.reachabilityFence(this);
        return negativeIfZero >= 0;
    }

    private static long negativeIfAnyZero(long address, long hash) {
        long negativeIfZero = 0;
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            int counter = counterOf(hash, quarter);
            negativeIfZero |= (UnsafeApi.getLong(address + wordOf(counter)) >>> counter * NARROW_BITS & MOVED) - 1;
        }
        return negativeIfZero;
    }

    /** The least of the key's counters, which is {@link WideCounters#STUCK} if all have lost count. */
    public int count(long firstHash) {
        int least = WideCounters.STUCK;
        long hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            long line = lineOf(slice, hash);
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                least = Math.min(least, wide.countOf(line, counterOf(hash, quarter)));
            }
        }
        return least;
    }

    @Override
    boolean set(long firstHash) {
        // 1 while the add is looking for a zero to pass over. A key that is present already cannot win.
        int floor = test(firstHash) ? 0 : 1;
        int passedOver = NONE;
        long lastLine = 0;
        int lastCounter = 0;
        int visited = 0;
        try {
            long hash = firstHash;
            for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
                long line = lineOf(slice, hash);
                for (int quarter = 0; quarter < QUARTERS; quarter++, visited++) {
                    int counter = counterOf(hash, quarter);
                    if (step(line, counter, 1, floor) < floor) {
                        floor = 0;
                        passedOver = visited;
                        lastLine = line;
                        lastCounter = counter;
                    }
                }
            }
            return passedOver != NONE && (step(lastLine, lastCounter, 1, 0) == 0 || count(firstHash) == 1);
        } catch (RuntimeException | OutOfMemoryError e) {
            // There was no memory for a wide counter. The counts already taken would otherwise stay for ever.
            lower(firstHash, visited, passedOver);
            throw e;
        }
    }

    /** Takes one from each of the key's counters, unless one of them is zero. */
    public boolean remove(long hash) {
        boolean present = test(hash);
        if (present) {
            lower(hash, slices * QUARTERS, NONE);
        }
        return present;
    }

    /** Takes one from the key's first so many counters, apart from the one that is spared. */
    private void lower(long firstHash, int counters, int spared) {
        long hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            long line = lineOf(slice, hash);
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                int index = slice * QUARTERS + quarter;
                if (index < counters && index != spared) {
                    step(line, counterOf(hash, quarter), -1, 1);
                }
            }
        }
    }

    /** Steps a counter, unless it is below the floor, and returns its earlier count. */
    private int step(long line, int counter, long delta, int floor) {
        long address = region.addressOf(line) + wordOf(counter);
        int shift = counter * NARROW_BITS;
        long word;
        int count;
        do {
            word = UnsafeApi.getLongVolatile(null, address);
            count = (int) (word >>> shift) & MOVED;
            if (count == MOVED) {
                return wide.step(line, counter, delta, floor);
            }
            if (count + delta == MOVED) {
                wide.widen(line);
            }
        } while (count >= floor && !UnsafeApi.compareAndSetLong(null, address, word, word + (delta << shift)));
        Reference.reachabilityFence(this);
        return count;
    }

    @Override
    public Census census(long maxLines) {
        return censusOfSlices((CounterLayout) layout(), maxLines, this::scan);
    }

    private Fill scan(long from, long to) {
        long inUse = 0;
        double hits = 0;
        for (long line = from; line < to; line += Layout.LINE_BYTES) {
            double chance = 1;
            for (long at = line; at < line + Layout.LINE_BYTES; at += QUARTER_BYTES) {
                int inQuarter = inUseAt(at) + inUseAt(at + Long.BYTES);
                inUse += inQuarter;
                chance *= (double) inQuarter / COUNTERS_PER_QUARTER;
            }
            hits += chance;
        }
        return new Fill(inUse, hits);
    }

    private int inUseAt(long offset) {
        long counters = wide.narrowed(offset, UnsafeApi.getLong(region.addressOf(offset)));
        long pairs = counters | counters >>> 2;
        return Long.bitCount((pairs | pairs >>> 1) & LOW_BIT_OF_EACH);
    }
}
