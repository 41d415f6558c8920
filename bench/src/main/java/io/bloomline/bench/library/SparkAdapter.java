package io.bloomline.bench.library;

import io.bloomline.bench.keys.KeyMaker;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.util.sketch.BloomFilter;

/** Spark's sketch, in its default version. */
final class SparkAdapter extends Adapter<BloomFilter> implements Tiling<BloomFilter> {
    /** The version, the count of hashes, the seed and the count of words. */
    private static final int HEADER_BYTES = 16;

    SparkAdapter(Sizing sizing) {
        super(sizing);
    }

    @Override
    BloomFilter create() {
        return BloomFilter.create(sizing.keys(), sizing.bits());
    }

    @Override
    Calls<BloomFilter, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> Calls.of(KeyMaker.LONGS, (f, k, i) -> f.putLong(k[i]), (f, k, i) -> f.mightContainLong(k[i]));
            case BYTES ->
                Calls.of(KeyMaker.BYTES, (f, k, i) -> f.putBinary(k[i]), (f, k, i) -> f.mightContainBinary(k[i]));
            default ->
                Calls.of(
                        sizing.form().strings(),
                        (f, k, i) -> f.putString(k[i]),
                        (f, k, i) -> f.mightContainString(k[i]));
        };
    }

    @Override
    public BloomFilter tile(BloomFilter sample) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return BloomFilter.readFrom(Tiling.serialized(bytes, HEADER_BYTES, sizing.words()));
    }

    @Override
    void save(BloomFilter filter, Path file) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            filter.writeTo(out);
        }
    }
}
