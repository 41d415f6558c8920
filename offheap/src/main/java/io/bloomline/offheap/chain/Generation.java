package io.bloomline.offheap.chain;

import io.bloomline.batch.Stage;
import io.bloomline.hash.Mixer;
import io.bloomline.layout.Census;
import io.bloomline.layout.MaskKernel;
import io.bloomline.offheap.memory.Memory;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** One fixed filter in a chain, from its opening until its store is given to another. */
public final class Generation {
    /** The time of a window that has had no add. It lies before any clock reading, and differences do not overflow. */
    public static final long NEVER = -(1L << 62);

    private static final AtomicLongFieldUpdater<Generation> YOUNGEST =
            AtomicLongFieldUpdater.newUpdater(Generation.class, "youngest");

    // The two counters sit a cache line away from anything that lookups read.
    private static final int COUNTED_KEYS = 8;
    private static final int UNCLEARED_BLOCKS = 9;
    private final AtomicLongArray counters = new AtomicLongArray(18);

    final Store store;
    final MaskKernel kernel;
    private final long epoch;
    private final long openedAt;
    private final long sampleMask;
    private final long sampleWeight;

    private volatile long youngest;
    private volatile boolean allCleared;
    private volatile boolean full;

    /** Set before the stragglers are listed, and read by each add after its write. */
    volatile boolean retired;

    /** The adds that were in flight when this generation's predecessor was retired. */
    final Stragglers inherited;

    /** The adds that were in flight when this generation was retired. Guarded by the chain's lock. */
    Stragglers leftBehind = Stragglers.NONE;

    /** Saves that are reading the bits. Guarded by the chain's lock. */
    int pins;

    private Generation(Store store, long epoch, long openedAt, long youngest, Stragglers inherited) {
        this.store = store;
        this.kernel = store.kernel;
        this.epoch = epoch;
        this.openedAt = openedAt;
        this.youngest = youngest;
        this.inherited = inherited;
        sampleWeight = 1L << GenerationPlan.sampleShift(store.plan.capacity());
        sampleMask = Long.reverse(sampleWeight - 1);
    }

    /** Opens an empty generation in a store, whatever the store holds. */
    static Generation open(Store store, long now, Stragglers inherited) {
        Generation generation = new Generation(store, store.nextEpoch(), now, now, inherited);
        generation.counters.set(UNCLEARED_BLOCKS, store.blocks());
        return generation;
    }

    /** Takes over bits as they are: zeros, or what a file held. */
    public static Generation restore(GenerationPlan plan, Memory bits, long openedAt, long youngest) {
        Generation generation = new Generation(new Store(plan, bits), 0, openedAt, youngest, Stragglers.NONE);
        generation.allCleared = true;
        return generation;
    }

    /** Counts a restored head's keys from its bits, which also covers adds that ran during the save. */
    void recount() {
        tally(Math.round(census(Census.ALL_LINES).keys()));
    }

    public GenerationPlan plan() {
        return store.plan;
    }

    public long openedAt() {
        return openedAt;
    }

    /** The time of the latest add. */
    public long youngest() {
        return youngest;
    }

    boolean isLive(long now, long lifetime) {
        return now - youngest <= lifetime;
    }

    void stamp(long now) {
        long seen;
        while ((seen = youngest) < now && !YOUNGEST.compareAndSet(this, seen, now)) {
            Thread.onSpinWait();
        }
    }

    boolean isFull() {
        return full;
    }

    boolean isAllCleared() {
        return allCleared;
    }

    long countedKeys() {
        return counters.get(COUNTED_KEYS);
    }

    boolean contains(long hash) {
        return (allCleared || hasBlocksOf(hash, false)) && kernel.contains(hash);
    }

    /** Looks up one stage. A word in {@code missing} is -1 until its key is found, then 0. */
    void zeroWherePresent(long[] missing, long[] hashes, int from, int count, Stage stage) {
        if (allCleared) {
            long[] here = kernel.missingAll(hashes, from, count, stage);
            for (int i = 0; i < count; i++) {
                missing[i] &= (here[i] | -here[i]) >> 63;
            }
        } else {
            for (int i = 0; i < count; i++) {
                missing[i] &= contains(hashes[from + i]) ? 0 : -1;
            }
        }
    }

    boolean add(long hash) {
        if (!allCleared) {
            hasBlocksOf(hash, true);
        }
        boolean completed = kernel.add(hash);
        // The multiply keeps the sample from favouring any line.
        if ((hash * Mixer.GOLDEN & sampleMask) == 0 && completed) {
            tally(sampleWeight);
        }
        return completed;
    }

    private void tally(long keys) {
        if (counters.addAndGet(COUNTED_KEYS, keys) >= store.plan.capacity()) {
            full = true;
        }
    }

    private boolean hasBlocksOf(long firstHash, boolean clearThem) {
        long hash = firstHash;
        for (int slice = 0; slice < store.plan.layout().slices(); slice++, hash = Mixer.next(hash)) {
            long block = kernel.layout().lineOffset(slice, hash) >>> Store.BLOCK_SHIFT;
            if (!store.isCleared(block, epoch)) {
                if (!clearThem) {
                    return false;
                }
                clear(block);
            }
        }
        return true;
    }

    private void clear(long block) {
        if (store.clear(block, epoch) && counters.decrementAndGet(UNCLEARED_BLOCKS) == 0) {
            allCleared = true;
        }
    }

    /** Clears what a scan of so many lines will read. */
    private void clearFor(long maxLines) {
        long sampled = Math.min(
                        plan().layout().linesPerSlice(),
                        maxLines / plan().layout().slices())
                * 64;
        for (int slice = 0; !allCleared && slice < store.plan.layout().slices(); slice++) {
            long start = slice * plan().layout().linesPerSlice() * 64;
            for (long block = start >>> Store.BLOCK_SHIFT; block << Store.BLOCK_SHIFT < start + sampled; block++) {
                clear(block);
            }
        }
    }

    Census census(long maxLines) {
        clearFor(maxLines);
        return kernel.census(maxLines);
    }

    /** The bit array, fit to be read whole. */
    public Memory clearedBits() {
        clearFor(Census.ALL_LINES);
        return (Memory) kernel.region();
    }
}
