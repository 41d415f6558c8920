package io.bloomline.layout;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.agrona.UnsafeApi;

/*
 * A 4-bit counter that reads 15 has moved here for good, so a count only ever lives in one place and one CAS changes
 * it. Before any counter of a line steps to 15, the line is widened: it gets a block of 16-bit counters, which all start
 * at 15. A counter that was at 15 even before that came from a file that did not say how high it had gone.
 *
 * A line finds its block through two levels: a directory on the heap, then a page of addresses. All three are made on
 * first use, so the memory follows the number of widened lines.
 */

/** The counts that have outgrown a counting filter's four bits. Lines are named by their offset in its array. */
public final class WideCounters {
    /** A counter that has lost count. It never moves again, which can keep a key present but never hides one. */
    public static final int STUCK = 0xFFFF;

    /** The value of a 4-bit counter whose count is here. */
    static final int MOVED = 15;

    static final int NARROW_BITS = 4;
    static final long LOW_BIT_OF_EACH = 0x1111111111111111L;

    private static final int BLOCK_BYTES = CounterLayout.COUNTERS_PER_LINE * Character.BYTES;
    private static final int LINES_PER_PAGE = 512;
    private static final int PAGE_BYTES = LINES_PER_PAGE * Long.BYTES;
    private static final long NONE = 0;
    private static final AtomicLongArray NO_PAGES = new AtomicLongArray(0);

    private final Region narrow;
    private final long lines;
    private final LongFunction<Region> allocateZeroed;
    private volatile AtomicLongArray directory = NO_PAGES;

    // Blocks and pages are cut from these regions. Guarded by this object's lock.
    private final List<Region> regions = new ArrayList<>();
    private long nextAddress;
    private long bytesLeft;
    private volatile long sizeInBytes;

    WideCounters(Region narrow, long lines, LongFunction<Region> allocateZeroed) {
        this.narrow = narrow;
        this.lines = lines;
        this.allocateZeroed = allocateZeroed;
    }

    public boolean isEmpty() {
        return directory == NO_PAGES;
    }

    public long sizeInBytes() {
        return sizeInBytes;
    }

    /** The count of a counter that reads {@link #MOVED}. */
    int get(long line, int counter) {
        long block = blockOf(line);
        int count = block == NONE ? STUCK : UnsafeApi.getCharVolatile(null, block + counter * Character.BYTES);
        Reference.reachabilityFence(this);
        return count;
    }

    /** Steps a counter that reads {@link #MOVED}, unless it is below the floor, and returns its earlier count. */
    int step(long line, int counter, long delta, int floor) {
        long block = blockOf(line);
        if (block == NONE) {
            return STUCK;
        }
        long address = block + (counter * Character.BYTES & -Long.BYTES);
        int shift = counter * Character.SIZE;
        long word;
        int count;
        do {
            word = UnsafeApi.getLongVolatile(null, address);
            count = (char) (word >>> shift);
        } while (count != STUCK
                && count >= floor
                && !UnsafeApi.compareAndSetLong(null, address, word, word + (delta << shift)));
        Reference.reachabilityFence(this);
        return count;
    }

    /** Gives the line its block, if it has none. Only then does it take a lock. */
    void widen(long line) {
        if (blockOf(line) == NONE) {
            addBlock(line);
        }
    }

    private long blockOf(long line) {
        AtomicLongArray pages = directory;
        long page = pages == NO_PAGES ? NONE : pages.get(pageOf(line));
        long block = page == NONE ? NONE : UnsafeApi.getLongVolatile(null, page + slotOf(line));
        Reference.reachabilityFence(this);
        return block;
    }

    private static int pageOf(long line) {
        return (int) (line / Layout.LINE_BYTES / LINES_PER_PAGE);
    }

    private static long slotOf(long line) {
        return line / Layout.LINE_BYTES % LINES_PER_PAGE * Long.BYTES;
    }

    private synchronized long addBlock(long line) {
        long block = blockOf(line);
        if (block != NONE) {
            return block;
        }
        AtomicLongArray pages = directory;
        if (pages == NO_PAGES) {
            pages = new AtomicLongArray(Math.toIntExact((lines + LINES_PER_PAGE - 1) / LINES_PER_PAGE));
            directory = pages;
        }
        if (pages.get(pageOf(line)) == NONE) {
            pages.set(pageOf(line), cut(PAGE_BYTES));
        }
        block = cut(BLOCK_BYTES);
        fill(block, line);
        // Volatile, so that whoever finds the block sees it filled.
        UnsafeApi.putLongVolatile(null, pages.get(pageOf(line)) + slotOf(line), block);
        return block;
    }

    private void fill(long block, long line) {
        for (int counter = 0; counter < CounterLayout.COUNTERS_PER_LINE; counter++) {
            UnsafeApi.putChar(
                    block + counter * Character.BYTES, (char) (narrowAt(line, counter) == MOVED ? STUCK : MOVED));
        }
    }

    /** Regions double up to a chunk, so a small filter takes little, and no add zeroes much. */
    private long cut(int bytes) {
        if (bytesLeft < bytes) {
            Region region = allocateZeroed.apply(Math.min(Math.max(2 * PAGE_BYTES, sizeInBytes), Region.CHUNK_BYTES));
            regions.add(region);
            nextAddress = region.addressOf(0);
            bytesLeft = region.size();
            sizeInBytes += region.size();
        }
        bytesLeft -= bytes;
        nextAddress += bytes;
        return nextAddress - bytes;
    }

    private int narrowAt(long line, int counter) {
        return UnsafeApi.getByteVolatile(null, narrow.addressOf(line) + counter / 2) >> counter % 2 * NARROW_BITS
                & MOVED;
    }

    /** The count of any counter, wherever it lives. */
    public int countOf(long line, int counter) {
        int count = narrowAt(line, counter);
        Reference.reachabilityFence(this);
        return count == MOVED ? get(line, counter) : count;
    }

    /** Puts the moved counts back into a word of the array, as far as they fit. Only a stuck counter is left at 15. */
    public long narrowed(long offset, long word) {
        long narrowed = word;
        long moved = word & word >>> 1 & word >>> 2 & word >>> 3 & LOW_BIT_OF_EACH;
        for (; moved != 0; moved &= moved - 1) {
            int shift = Long.numberOfTrailingZeros(moved);
            int count = get(offset & -Layout.LINE_BYTES, (int) (offset % Layout.LINE_BYTES) * 2 + shift / NARROW_BITS);
            narrowed -= count == STUCK ? 0 : (long) (MOVED - Math.min(count, MOVED - 1)) << shift;
        }
        return narrowed;
    }

    /** The lines, in order, that have a count which {@link #narrowed} would cut short. */
    public long[] fullLines() {
        return widenedLines().filter(this::isFull).toArray();
    }

    private boolean isFull(long line) {
        for (int counter = 0; counter < CounterLayout.COUNTERS_PER_LINE; counter++) {
            int count = countOf(line, counter);
            if (count >= MOVED && count != STUCK) {
                return true;
            }
        }
        return false;
    }

    private LongStream widenedLines() {
        return LongStream.range(0, isEmpty() ? 0 : lines)
                .map(index -> index * Layout.LINE_BYTES)
                .filter(line -> blockOf(line) != NONE);
    }

    /** Sets all the counts of a line, in a filter that no other thread has seen yet. */
    public void restore(long line, char[] counts) {
        long block = addBlock(line);
        for (int counter = 0; counter < counts.length; counter += 2) {
            int pair = Math.min(counts[counter], MOVED) | Math.min(counts[counter + 1], MOVED) << NARROW_BITS;
            UnsafeApi.putByte(narrow.addressOf(line) + counter / 2, (byte) pair);
        }
        for (int counter = 0; counter < counts.length; counter++) {
            UnsafeApi.putChar(block + counter * Character.BYTES, (char) Math.max(counts[counter], MOVED));
        }
        Reference.reachabilityFence(this);
    }

    /** Starts every block afresh, once the array has been zeroed. */
    public void clear() {
        widenedLines().forEach(line -> {
            long block = blockOf(line);
            for (int counter = 0; block != NONE && counter < CounterLayout.COUNTERS_PER_LINE; counter++) {
                UnsafeApi.putChar(block + counter * Character.BYTES, (char) MOVED);
            }
        });
        Reference.reachabilityFence(this);
    }
}
