package io.bloomline.bench.measure;

import io.bloomline.FilterSpec;
import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.Sizing;
import io.bloomline.offheap.GrowingBloomFilter;

/** What a growing filter costs in memory on the way to its full size. */
final class GrowthMemory {
    private static final int STEPS = 1000;

    private GrowthMemory() {}

    /** The mean, over even steps of the key count, of its size over that of a plain filter planned for that count. */
    static double meanOverPlain(Sizing sizing) {
        long[] keys = new long[Math.toIntExact(sizing.keys() / STEPS)];
        double sum = 0;
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(FilterSpec.ofLongs(keys.length, sizing.rate()))) {
            for (long added = 0; added < sizing.keys(); added += keys.length) {
                filter.addAll(Ids.members(added, keys), 0, keys.length, null);
                sum += (double) filter.sampledStats().sizeInBytes()
                        / FilterSpec.ofLongs(added + keys.length, sizing.rate()).sizeInBytes();
            }
        }
        return sum / STEPS;
    }
}
