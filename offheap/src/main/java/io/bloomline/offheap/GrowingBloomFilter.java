package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.hash.Platform;
import io.bloomline.offheap.chain.Chain;
import io.bloomline.offheap.chain.GrowthSchedule;
import io.bloomline.offheap.format.Snapshot;
import io.bloomline.spec.Specs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * A filter for an unknown number of keys. It starts at the spec's key count and doubles as it fills, and its rate as a
 * whole stays at or under the spec's. Each doubling adds a generation that lookups must consult, so a good first guess
 * pays.
 *
 * <p>Lookups are wait-free. Adds are lock-free, except while a generation is being opened: an add may then wait for
 * the thread that allocates it, for one that clears the 4 KiB block which both need, or briefly for a save or a scan.
 *
 * <p>An add that needs memory which the ceiling or the machine denies throws {@link MemoryLimitException}, and from
 * then on {@code stats().overCapacity()} is true. In a batch, the keys before that one are added and their results
 * written.
 */
public final class GrowingBloomFilter extends ChainFilter {
    private GrowingBloomFilter(FilterSpec plan, Chain chain) {
        super(plan, chain, 0);
    }

    /** Creates an empty filter that may grow as far as the machine allows. The spec must not be classic. */
    public static GrowingBloomFilter allocate(FilterSpec spec) {
        return allocate(spec, Long.MAX_VALUE);
    }

    /** Creates an empty filter whose bit arrays never take more than {@code maxBytes}. The ceiling is saved with it. */
    public static GrowingBloomFilter allocate(FilterSpec spec, long maxBytes) {
        Platform.require();
        FilterSpec plan = spec;
        return new GrowingBloomFilter(plan, Chain.allocate(new GrowthSchedule(plan), maxBytes));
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
        FilterSpec plan = snapshot.header().spec();
        return new GrowingBloomFilter(
                plan, Chain.restore(new GrowthSchedule(plan), snapshot.header().ceiling(), generationsOf(snapshot)));
    }

    @Override
    long now() {
        return 0;
    }

    @Override
    FilterStats stats(long maxLines) {
        return Specs.stats(spec, chain.census(maxLines, now()), chain.refusedGrowth(), chain.heldBytes());
    }
}
