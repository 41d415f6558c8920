package io.bloomline.cli.simulator;

import io.bloomline.FilterSpec;
import io.bloomline.hash.KeyHasher;
import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Plan;
import java.util.BitSet;

/** Learns a key's bits by having the engine add it to an empty array, and so knows nothing of either layout. */
final class BitFinder {
    private final KeyHasher hasher;
    private final Kernel scratch;
    private final byte[] copy;

    BitFinder(FilterSpec spec) {
        hasher = new KeyHasher(spec);
        scratch = Kernel.of(Plan.of(spec).layout(), Memory.allocate(spec.sizeInBytes()));
        copy = new byte[Math.toIntExact(spec.sizeInBytes())];
    }

    /** In ascending order, each once. */
    int[] bitsOf(String key) {
        scratch.memory().zero(0, copy.length);
        scratch.add(hasher.hash(key));
        scratch.memory().read(0, copy, copy.length);
        return BitSet.valueOf(copy).stream().toArray();
    }
}
