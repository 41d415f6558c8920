package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import org.apache.datasketches.filters.bloomfilter.BloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.datasketches.memory.Memory;

/** DataSketches' filter on the heap, with {@code update}, the faster of its two adds. */
final class DataSketchesAdapter implements Tiling<BloomFilter> {
    private static final int HEADER_WORDS = 4;
    private static final int LENGTH_WORD = 2;
    private static final int SET_BITS_WORD = 3;
    private static final long NOT_COUNTED = -1;
    private static final long SEED = 1;

    @Override
    public BloomFilter create(Sizing sizing) {
        if (Runtime.version().feature() != 17) {
            throw new OutOfReach("runs only on JDK 17 in this version");
        }
        return BloomFilterBuilder.createBySize(sizing.bits(), sizing.classicHashes(), SEED);
    }

    @Override
    public BloomFilter renew(BloomFilter used, Sizing sizing) {
        used.reset();
        return used;
    }

    @Override
    public Calls<BloomFilter, ?> calls(Form form) {
        return switch (form) {
            case LONG ->
                Calls.of(
                        KeyMaker.LONGS,
                        (f, k, i) -> {
                            f.update(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.query(k[i]));
            case STRING ->
                Calls.of(
                        KeyMaker.STRINGS,
                        (f, k, i) -> {
                            f.update(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.query(k[i]));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> {
                            f.update(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.query(k[i]));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public BloomFilter tile(BloomFilter sample, Sizing sizing) {
        long[] image = Tiles.words(sample.toLongArray(), HEADER_WORDS, sizing.words());
        image[LENGTH_WORD] = sizing.words();
        image[SET_BITS_WORD] = NOT_COUNTED;
        return BloomFilter.heapify(Memory.wrap(image));
    }
}
