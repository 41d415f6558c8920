package io.bloomline.bench.library;

import io.bloomline.bench.keys.KeyMaker;
import org.apache.datasketches.filters.bloomfilter.BloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.datasketches.memory.Memory;

/** DataSketches' filter on the heap, with {@code update}, the faster of its two adds. */
final class DataSketchesAdapter extends Adapter<BloomFilter> implements Tiling<BloomFilter> {
    private static final int HEADER_WORDS = 4;
    private static final int LENGTH_WORD = 2;
    private static final int SET_BITS_WORD = 3;
    private static final long NOT_COUNTED = -1;
    private static final long SEED = 1;

    DataSketchesAdapter(Sizing sizing) {
        super(sizing);
        if (ModuleLayer.boot().findModule("jdk.incubator.foreign").isEmpty()) {
            throw new IllegalArgumentException(
                    "DataSketches 7 needs JDK 17 and -jvmArgsAppend --add-modules=jdk.incubator.foreign");
        }
        // Its rate worsens beyond this size, which tiling would hide.
        if (sizing.bits() > 1L << 32) {
            throw new IllegalArgumentException("DataSketches 7 cuts its positions to 32 bits");
        }
    }

    @Override
    BloomFilter create() {
        return BloomFilterBuilder.createBySize(sizing.bits(), sizing.hashes(), SEED);
    }

    @Override
    Calls<BloomFilter, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> Calls.ofSilent(KeyMaker.LONGS, (f, k, i) -> f.update(k[i]), (f, k, i) -> f.query(k[i]));
            case BYTES -> Calls.ofSilent(KeyMaker.BYTES, (f, k, i) -> f.update(k[i]), (f, k, i) -> f.query(k[i]));
            default -> Calls.ofSilent(sizing.form().strings(), (f, k, i) -> f.update(k[i]), (f, k, i) -> f.query(k[i]));
        };
    }

    @Override
    public BloomFilter tile(BloomFilter sample) {
        long[] image = Tiling.words(sample.toLongArray(), HEADER_WORDS, sizing.words());
        image[LENGTH_WORD] = sizing.words();
        image[SET_BITS_WORD] = NOT_COUNTED;
        return BloomFilter.heapify(Memory.wrap(image));
    }
}
