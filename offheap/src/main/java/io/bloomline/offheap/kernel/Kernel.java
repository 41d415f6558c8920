package io.bloomline.offheap.kernel;

import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.ClassicLayout;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.LineLayout;
import org.agrona.UnsafeApi;

/*
 * One winner without a lock. An add reads all of the key's words, and writes nothing if none lacks a bit. Otherwise it
 * names one incomplete word its commit word, fills the others, then fills that one, and wins if its own CAS changed
 * it. That CAS is the one that makes the key complete, which happens once, so there is at most one winner. Racers
 * rank the words alike, so the first to fill the top-ranked one holds it as its commit word, and there is a winner
 * unless other keys supplied those bits.
 *
 * Words are read with plain loads. Every public call first reads a volatile field to reach its kernel, which keeps
 * the loads inside the call and pairs with the CAS of any add that returned before. Stale loads can only show too few
 * bits, which the CAS then corrects.
 */

/** Reads and sets a hash's positions in one array. Reading is wait-free and setting lock-free. */
public abstract class Kernel {
    /** Keys in one stage of a batch: enough to overlap every miss, few enough that their lines stay in the L1 cache. */
    public static final int STAGE_KEYS = 256;

    /** Touching lines ahead pays only for an array that has outgrown the L2 cache. */
    private static final long CACHED_BYTES = 1 << 20;

    final Memory memory;
    private final Layout layout;
    final boolean outgrowsCache;

    private long sink;

    Kernel(Layout layout, Memory memory) {
        long sizeInBytes = layout.sizeInBytes();
        if (memory.size() < sizeInBytes) {
            throw new IllegalArgumentException(layout + " does not fit " + memory.size() + " bytes");
        }
        this.layout = layout;
        this.memory = memory;
        this.outgrowsCache = sizeInBytes > CACHED_BYTES;
    }

    /** The kernel of a plain filter. */
    public static Kernel of(Layout layout, Memory memory) {
        return layout instanceof LineLayout lines
                ? new LineKernel(lines, memory)
                : new ClassicKernel((ClassicLayout) layout, memory);
    }

    public final Layout layout() {
        return layout;
    }

    public final Memory memory() {
        return memory;
    }

    public abstract boolean contains(long hash);

    /** Returns whether this call completed the key. */
    public abstract boolean add(long hash);

    /** Scans at most {@code maxLines} lines. Hashes fall evenly, so the leading lines are a fair sample. */
    public abstract Census census(long maxLines);

    /** Reads a word from each line that the hashes need, with no branch on what it finds. */
    abstract void fetchAll(long[] hashes, int from, int count);

    /** Brings the hashes' lines into the cache, so that their misses overlap. */
    public final void touch(long[] hashes, int from, int count) {
        if (outgrowsCache) {
            fetchAll(hashes, from, count);
        }
    }

    /** Keeps the compiler from dropping loads that were made only for their effect on the cache. */
    final void keep(long sumOfLoads) {
        // Hardly ever true, so threads do not contend for the field.
        if (sumOfLoads == Long.MIN_VALUE + 0x5EED) {
            sink++;
        }
    }

    /** Answers one stage into {@code found}, from index {@code at}, and counts the trues. */
    public int containsAll(long[] hashes, int from, int count, boolean[] found, int at) {
        touch(hashes, from, count);
        return containsEach(hashes, from, count, found, at);
    }

    final int containsEach(long[] hashes, int from, int count, boolean[] found, int at) {
        int trues = 0;
        for (int i = 0; i < count; i++) {
            boolean present = contains(hashes[from + i]);
            found[at + i] = present;
            trues += present ? 1 : 0;
        }
        return trues;
    }

    /** Adds one stage in order, with its results into {@code isNew} from index {@code at}, and counts the trues. */
    public int addAll(long[] hashes, int from, int count, boolean[] isNew, int at) {
        touch(hashes, from, count);
        int trues = 0;
        for (int i = 0; i < count; i++) {
            boolean won = add(hashes[from + i]);
            isNew[at + i] = won;
            trues += won ? 1 : 0;
        }
        return trues;
    }

    /** Sets the mask's bits in a word last seen as {@code seen}, and returns whether this call changed the word. */
    static boolean fill(long address, long seen, long mask) {
        return (mask & ~seen) != 0 && write(address, seen, mask);
    }

    /**
     * As {@link #fill}, but it goes straight to the CAS, which is cheaper than a mispredicted branch. The result means
     * something only if {@code seen} lacks a bit of the mask. The retry must not be a call: that makes the caller spill
     * registers, and successive adds then no longer overlap their cache misses.
     */
    static boolean write(long address, long seen, long mask) {
        long word = seen;
        do {
            long witness = UnsafeApi.compareAndExchangeLong(null, address, word, word | mask);
            if (witness == word) {
                return true;
            }
            word = witness;
        } while ((mask & ~word) != 0);
        return false;
    }

    final Census censusOf(double setBits, double rate) {
        return new Census(setBits, layout.bits(), layout.keysAt(setBits), rate);
    }
}
