package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.LineLayout;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * The line layout with a 4-bit counter in place of each bit, so the plain filter's rate carries over. A counter is
 * named by its address in nibbles.
 *
 * <p>The unit of commitment is the key's last counter at zero. Another key can easily take one counter in mid-call, so
 * an add also wins if, after all its steps, one of its counters stands at 1. No other add of the key has then finished,
 * and any that finishes later finds every counter at 2 or more.
 */
public final class CountingKernel extends SlicedKernel {
    private static final int COUNTER_BITS = 4;
    private static final long SATURATED = 15;
    private static final long LOW_BIT_OF_EACH = 0x1111111111111111L;
    private static final long NONE = -1;

    public CountingKernel(LineLayout layout, Memory memory) {
        super(layout, memory, sizeInBytes(layout));
    }

    public static long sizeInBytes(Layout layout) {
        return COUNTER_BITS * layout.sizeInBytes();
    }

    @Override
    public boolean contains(long hash) {
        return !anyBelow(1, hash);
    }

    private boolean anyBelow(long limit, long hash) {
        long differences = differencesFrom(limit, 0, hash);
        long sliceHash = hash;
        for (int slice = 1; slice < slices; slice++) {
            sliceHash = Mixer.next(sliceHash);
            differences |= differencesFrom(limit, slice, sliceHash);
        }
        Reference.reachabilityFence(this);
        return (int) (differences >>> 63) != 0;
    }

    @Override
    public boolean add(long hash) {
        long commit = NONE;
        long sliceHash = hash;
        for (int slice = 0; slice < slices; slice++, sliceHash = Mixer.next(sliceHash)) {
            long line = addressOfLine(lineOffset(slice, sliceHash));
            commit = lastZero(firstCounters(line, sliceHash), Probe.firstMask(sliceHash, patterns), commit);
            commit = lastZero(secondCounters(line, sliceHash), Probe.secondMask(sliceHash, patterns), commit);
        }
        stepAll(hash, 1, commit);
        boolean won = commit != NONE && (step(commit, 1) == 0 || anyBelow(2, hash));
        Reference.reachabilityFence(this);
        return won;
    }

    /** Takes one from each of the key's counters, unless one of them is zero. */
    public boolean remove(long hash) {
        boolean present = contains(hash);
        if (present) {
            stepAll(hash, -1, NONE);
        }
        Reference.reachabilityFence(this);
        return present;
    }

    private void stepAll(long hash, long delta, long except) {
        long sliceHash = hash;
        for (int slice = 0; slice < slices; slice++, sliceHash = Mixer.next(sliceHash)) {
            long line = addressOfLine(lineOffset(slice, sliceHash));
            stepEach(firstCounters(line, sliceHash), Probe.firstMask(sliceHash, patterns), delta, except);
            stepEach(secondCounters(line, sliceHash), Probe.secondMask(sliceHash, patterns), delta, except);
        }
    }

    private static long firstCounters(long line, long hash) {
        return 2 * (line + COUNTER_BITS * Probe.firstWord(hash));
    }

    private static long secondCounters(long line, long hash) {
        return 2 * (line + COUNTER_BITS * Probe.secondWord(hash));
    }

    /**
     * Negative if any of the slice's counters is below the limit. One loop serves both masks, which have equally many
     * bits: the fewer instructions a lookup takes, the more lookups overlap their cache misses.
     */
    private long differencesFrom(long limit, int slice, long hash) {
        long line = addressOfLine(lineOffset(slice, hash));
        long first = line + COUNTER_BITS * Probe.firstWord(hash);
        long second = line + COUNTER_BITS * Probe.secondWord(hash);
        long firstRest = Probe.firstMask(hash, patterns);
        long secondRest = Probe.secondMask(hash, patterns);
        long result = 0;
        do {
            result |= valueAt(first, Long.numberOfTrailingZeros(firstRest)) - limit;
            result |= valueAt(second, Long.numberOfTrailingZeros(secondRest)) - limit;
            firstRest &= firstRest - 1;
            secondRest &= secondRest - 1;
        } while (firstRest != 0);
        return result;
    }

    /** The value of one of the 64 counters that start at an address. */
    private static long valueAt(long address, int index) {
        return UnsafeApi.getLong(address + (index >>> 4) * (long) Long.BYTES) >>> index * COUNTER_BITS & SATURATED;
    }

    private static long lastZero(long counters, long mask, long otherwise) {
        long last = otherwise;
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            long counter = counters + Long.numberOfTrailingZeros(rest);
            last ^= (last ^ counter) & (valueOf(counter) - 1) >> 63;
        }
        return last;
    }

    private static void stepEach(long counters, long mask, long delta, long except) {
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            long counter = counters + Long.numberOfTrailingZeros(rest);
            if (counter != except) {
                step(counter, delta);
            }
        }
    }

    private static long valueOf(long counter) {
        return UnsafeApi.getLong(wordOf(counter)) >>> counter * COUNTER_BITS & SATURATED;
    }

    private static long wordOf(long counter) {
        return counter >>> 1 & -Long.BYTES;
    }

    /** Returns the counter's earlier value. A saturated counter has lost count, so it never moves again. */
    private static long step(long counter, long delta) {
        long address = wordOf(counter);
        long shift = counter * COUNTER_BITS;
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
    void fetchAll(long[] hashes, int from, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            long hash = hashes[from + i];
            for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
                long line = addressOfLine(lineOffset(slice, hash));
                sum += valueOf(firstCounters(line, hash)) + valueOf(secondCounters(line, hash));
            }
        }
        keep(sum);
        Reference.reachabilityFence(this);
    }

    @Override
    long addressOfLine(long offset) {
        return memory.addressOf(COUNTER_BITS * offset);
    }

    @Override
    int occupancy(long line, int word) {
        int inUse = 0;
        for (int part = 0; part < COUNTER_BITS; part++) {
            long counters = UnsafeApi.getLong(line + (word * COUNTER_BITS + part) * Long.BYTES);
            counters |= counters >>> 2;
            inUse += Long.bitCount((counters | counters >>> 1) & LOW_BIT_OF_EACH);
        }
        return inUse;
    }
}
