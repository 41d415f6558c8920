package io.bloomline.bench.library;

import static io.bloomline.bench.library.CallerHash.hash;

import io.bloomline.bench.keys.KeyMaker;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.BitMapExtractor;
import org.apache.commons.collections4.bloomfilter.BloomFilter;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Hasher;
import org.apache.commons.collections4.bloomfilter.LayerManager;
import org.apache.commons.collections4.bloomfilter.LayeredBloomFilter;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.apache.commons.collections4.bloomfilter.SimpleBloomFilter;
import org.fastfilter.utils.Hash;

/** The filters of Commons Collections, which take two hashes from their caller. They get the cheapest sound ones. */
abstract class CommonsAdapter<F extends BloomFilter<?>> extends Adapter<F> {
    CommonsAdapter(Sizing sizing) {
        super(sizing);
    }

    boolean add(F filter, Hasher key) {
        return filter.merge(key);
    }

    boolean contains(F filter, Hasher key) {
        return filter.contains(key);
    }

    @Override
    Calls<F, ?> calls() {
        return switch (sizing.form()) {
            case LONG ->
                Calls.of(KeyMaker.LONGS, (f, k, i) -> add(f, twice(k[i])), (f, k, i) -> contains(f, twice(k[i])));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> add(f, twice(hash(k[i]))),
                        (f, k, i) -> contains(f, twice(hash(k[i]))));
            default ->
                Calls.of(
                        sizing.form().strings(),
                        (f, k, i) -> add(f, twice(hash(k[i]))),
                        (f, k, i) -> contains(f, twice(hash(k[i]))));
        };
    }

    private static Hasher twice(long key) {
        return new EnhancedDoubleHasher(Hash.hash64(key, 0), Hash.hash64(key, 1));
    }

    static final class Simple extends CommonsAdapter<SimpleBloomFilter> implements Tiling<SimpleBloomFilter> {
        Simple(Sizing sizing) {
            super(sizing);
        }

        @Override
        SimpleBloomFilter create() {
            return new SimpleBloomFilter(Shape.fromKM(sizing.hashes(), sizing.intBits()));
        }

        @Override
        public SimpleBloomFilter tile(SimpleBloomFilter sample) {
            SimpleBloomFilter filter = create();
            filter.merge(BitMapExtractor.fromBitMapArray(Tiling.words(sample.asBitMapArray(), 0, sizing.words())));
            return filter;
        }
    }

    static final class Counting extends CommonsAdapter<ArrayCountingBloomFilter> {
        Counting(Sizing sizing) {
            super(sizing);
        }

        @Override
        ArrayCountingBloomFilter create() {
            return new ArrayCountingBloomFilter(Shape.fromKM(sizing.hashes(), sizing.intBits()));
        }

        /** The filter's own {@code merge} takes time in proportion to the filter's size for each key. */
        @Override
        boolean add(ArrayCountingBloomFilter filter, Hasher key) {
            return filter.add(cells -> key.indices(filter.getShape()).processIndices(index -> cells.test(index, 1)));
        }

        @Override
        long bits(ArrayCountingBloomFilter filter) {
            return sizing.bits() * Integer.SIZE;
        }
    }

    /** A window of five layers that share the rate. It turns by counting keys, and its add looks at no other layer. */
    static final class Layered extends CommonsAdapter<LayeredBloomFilter<SimpleBloomFilter>> {
        private static final int FULL_LAYERS = 4;

        Layered(Sizing sizing) {
            super(sizing);
        }

        @Override
        LayeredBloomFilter<SimpleBloomFilter> create() {
            int layerKeys = Math.toIntExact(sizing.keys() / FULL_LAYERS);
            Shape shape = Shape.fromNP(layerKeys, sizing.rate() / (FULL_LAYERS + 1));
            return new LayeredBloomFilter<>(
                    shape,
                    LayerManager.<SimpleBloomFilter>builder()
                            .setSupplier(() -> new SimpleBloomFilter(shape))
                            .setExtendCheck(LayerManager.ExtendCheck.advanceOnCount(layerKeys))
                            .setCleanup(LayerManager.Cleanup.onMaxSize(FULL_LAYERS))
                            .get());
        }

        /** The filter's own {@code contains} allocates a whole layer for each key. */
        @Override
        boolean contains(LayeredBloomFilter<SimpleBloomFilter> filter, Hasher key) {
            for (int depth = filter.getDepth() - 1; depth >= 0; depth--) {
                if (filter.get(depth).contains(key)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        long bits(LayeredBloomFilter<SimpleBloomFilter> filter) {
            return (long) filter.getDepth() * filter.getShape().getNumberOfBits();
        }
    }
}
