package io.bloomline.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import io.bloomline.bench.keys.KeyMaker;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Guava's filter, the one peer whose adds are atomic. */
final class GuavaAdapter extends Adapter<BloomFilter<Object>> implements Tiling<BloomFilter<Object>> {
    /** The strategy, the count of hashes and the count of words. */
    private static final int HEADER_BYTES = 6;

    GuavaAdapter(Sizing sizing) {
        super(sizing);
    }

    @SuppressWarnings("unchecked")
    private Funnel<Object> funnel() {
        Funnel<?> funnel = switch (sizing.form()) {
            case LONG -> Funnels.longFunnel();
            case BYTES -> Funnels.byteArrayFunnel();
            default -> Funnels.stringFunnel(UTF_8);
        };
        return (Funnel<Object>) funnel;
    }

    @Override
    BloomFilter<Object> create() {
        return BloomFilter.create(funnel(), sizing.keys(), sizing.rate());
    }

    @Override
    Calls<BloomFilter<Object>, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> Calls.of(KeyMaker.LONGS, (f, k, i) -> f.put(k[i]), (f, k, i) -> f.mightContain(k[i]));
            case BYTES -> Calls.of(KeyMaker.BYTES, (f, k, i) -> f.put(k[i]), (f, k, i) -> f.mightContain(k[i]));
            default -> Calls.of(sizing.form().strings(), (f, k, i) -> f.put(k[i]), (f, k, i) -> f.mightContain(k[i]));
        };
    }

    @Override
    public BloomFilter<Object> tile(BloomFilter<Object> sample) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return BloomFilter.readFrom(Tiling.serialized(bytes, HEADER_BYTES, sizing.words()), funnel());
    }

    @Override
    void save(BloomFilter<Object> filter, Path file) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            filter.writeTo(out);
        }
    }
}
