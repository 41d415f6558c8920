package io.bloomline.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Guava's filter, the one peer whose adds are atomic. */
record GuavaAdapter<T>(Funnel<? super T> funnel, Calls<BloomFilter<T>, ?> calls) implements Tiling<BloomFilter<T>> {
    /** The strategy, the count of hashes and the count of words. */
    private static final int HEADER_BYTES = 6;

    static Adapter<?> of(Form form) {
        return switch (form) {
            case LONG ->
                new GuavaAdapter<Long>(
                        Funnels.longFunnel(),
                        Calls.of(KeyMaker.LONGS, (f, k, i) -> f.put(k[i]), (f, k, i) -> f.mightContain(k[i])));
            case STRING -> ofObjects(Funnels.stringFunnel(UTF_8), KeyMaker.STRINGS);
            case BYTES -> ofObjects(Funnels.byteArrayFunnel(), KeyMaker.BYTES);
            default -> throw OutOfReach.of(form);
        };
    }

    private static <T> Adapter<?> ofObjects(Funnel<? super T> funnel, KeyMaker<T[]> keys) {
        return new GuavaAdapter<T>(funnel, Calls.of(keys, (f, k, i) -> f.put(k[i]), (f, k, i) -> f.mightContain(k[i])));
    }

    @Override
    public BloomFilter<T> create(Sizing sizing) {
        return BloomFilter.create(funnel, sizing.keys(), sizing.rate());
    }

    @Override
    public long bits(BloomFilter<T> filter, Sizing sizing) {
        return (filter.serializedSize() - HEADER_BYTES) * Byte.SIZE;
    }

    @Override
    public Calls<BloomFilter<T>, ?> calls(Form form) {
        return calls;
    }

    @Override
    public BloomFilter<T> copy(BloomFilter<T> original, BloomFilter<T> spare) {
        return original.copy();
    }

    @Override
    public BloomFilter<T> tile(BloomFilter<T> sample, Sizing sizing) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return BloomFilter.readFrom(Tiles.serialized(bytes, HEADER_BYTES, sizing.words()), funnel);
    }
}
