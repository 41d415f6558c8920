package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.spark.util.sketch.BloomFilter;

/** Spark's sketch, in its default version. */
final class SparkAdapter implements Tiling<BloomFilter> {
    /** The version, the count of hashes, the seed and the count of words. */
    private static final int HEADER_BYTES = 16;

    @Override
    public BloomFilter create(Sizing sizing) {
        return BloomFilter.create(sizing.keys(), sizing.bits());
    }

    @Override
    public long bits(BloomFilter filter, Sizing sizing) {
        return filter.bitSize();
    }

    @Override
    public Calls<BloomFilter, ?> calls(Form form) {
        return switch (form) {
            case LONG -> Calls.of(KeyMaker.LONGS, (f, k, i) -> f.putLong(k[i]), (f, k, i) -> f.mightContainLong(k[i]));
            case STRING ->
                Calls.of(KeyMaker.STRINGS, (f, k, i) -> f.putString(k[i]), (f, k, i) -> f.mightContainString(k[i]));
            case BYTES ->
                Calls.of(KeyMaker.BYTES, (f, k, i) -> f.putBinary(k[i]), (f, k, i) -> f.mightContainBinary(k[i]));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public BloomFilter tile(BloomFilter sample, Sizing sizing) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return BloomFilter.readFrom(Tiles.serialized(bytes, HEADER_BYTES, sizing.words()));
    }
}
