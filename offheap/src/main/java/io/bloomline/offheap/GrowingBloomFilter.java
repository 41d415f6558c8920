package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.hash.Platform;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.chain.GrowthSchedule;
import io.bloomline.offheap.chain.Rotator;
import io.bloomline.offheap.chain.Schedule;
import io.bloomline.offheap.format.GenerationRecord;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A filter for an unknown number of keys. It starts at the spec's key count and doubles as it fills, and its rate as a
 * whole stays at or under the spec's. Each step adds a generation that lookups must consult, so a good first guess
 * pays. With a {@link FilterSpec#fast() fast} spec it takes fewer, larger steps while it is small.
 *
 * <p>Lookups are wait-free. Adds are lock-free, except at a change of generation. A background thread prepares the next
 * generation once the newest is nearly full, and an add waits for that only if it outruns the thread.
 *
 * <p>An add that needs memory which the ceiling or the machine denies throws {@link MemoryLimitException}, so the filter
 * is never over capacity. In a batch, the keys before that one are added and their results written. {@link #clear} takes
 * it back to its first size.
 */
public final class GrowingBloomFilter extends ChainFilter {
    private GrowingBloomFilter(FilterSpec spec, Schedule schedule, long maxBytes, List<Generation> generations) {
        super(
                spec,
                new Rotator(schedule, PRIVATE_MEMORY, PrivateMemory.ALLOCATOR, maxBytes, () -> 0, generations),
                false);
    }

    /** Creates an empty filter that may grow as far as the machine allows. The spec must not be classic. */
    public static GrowingBloomFilter allocate(FilterSpec spec) {
        return allocate(spec, Long.MAX_VALUE);
    }

    /** Creates an empty filter whose bit arrays never take more than {@code maxBytes}. The ceiling is saved with it. */
    public static GrowingBloomFilter allocate(FilterSpec spec, long maxBytes) {
        Platform.require();
        Schedule schedule = new GrowthSchedule(spec);
        return new GrowingBloomFilter(spec, schedule, maxBytes, allocateFirst(schedule, maxBytes));
    }

    /**
     * The memory that a filter of this spec holds at so many keys, with any generation that it has prepared ahead. The
     * filter counts its keys by sampling, so each step can come a few percent sooner or later. This allocates nothing.
     */
    public static long sizeInBytes(FilterSpec spec, long keys) {
        return new GrowthSchedule(spec).bytesAt(keys);
    }

    /** Reads and verifies a saved growing filter. */
    public static GrowingBloomFilter load(Path file) throws IOException {
        return of(FilterIo.load(file, FilterKind.GROWING));
    }

    /** Reads and verifies one growing filter, and leaves the stream open just past it. */
    public static GrowingBloomFilter readFrom(InputStream in) throws IOException {
        return of(FilterIo.read(in, FilterKind.GROWING));
    }

    static GrowingBloomFilter of(Snapshot snapshot) {
        FilterSpec spec = snapshot.header().spec();
        return new GrowingBloomFilter(
                spec, new GrowthSchedule(spec), snapshot.header().ceiling(), generationsOf(snapshot));
    }

    @Override
    long now() {
        return 0;
    }

    @Override
    boolean containsHash(long hash) {
        return chain.contains(hash, 0);
    }

    @Override
    boolean addHash(long hash) {
        return chain.add(hash, 0);
    }

    @Override
    Header headerOf(List<GenerationRecord> generations) {
        return Header.ofChain(spec, rotator.ceiling(), 0, false, generations);
    }
}
