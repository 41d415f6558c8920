package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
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
abstract class CommonsAdapter<F extends BloomFilter<?>> implements Adapter<F> {
    @Override
    public Calls<F, ?> calls(Form form) {
        return switch (form) {
            case LONG ->
                Calls.of(KeyMaker.LONGS, (f, k, i) -> f.merge(hasher(k[i])), (f, k, i) -> f.contains(hasher(k[i])));
            case STRING ->
                Calls.of(
                        KeyMaker.STRINGS,
                        (f, k, i) -> f.merge(hasher(CallerHash.of(k[i]))),
                        (f, k, i) -> f.contains(hasher(CallerHash.of(k[i]))));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> f.merge(hasher(CallerHash.of(k[i]))),
                        (f, k, i) -> f.contains(hasher(CallerHash.of(k[i]))));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public F renew(F used, Sizing sizing) {
        used.clear();
        return used;
    }

    private static Hasher hasher(long key) {
        return new EnhancedDoubleHasher(Hash.hash64(key, 0), Hash.hash64(key, 1));
    }

    private static Shape shape(Sizing sizing) {
        return Shape.fromKM(sizing.classicHashes(), sizing.intBits());
    }

    static final class Simple extends CommonsAdapter<SimpleBloomFilter> implements Tiling<SimpleBloomFilter> {
        @Override
        public SimpleBloomFilter create(Sizing sizing) {
            return new SimpleBloomFilter(shape(sizing));
        }

        @Override
        public SimpleBloomFilter tile(SimpleBloomFilter sample, Sizing sizing) {
            SimpleBloomFilter filter = create(sizing);
            filter.merge(BitMapExtractor.fromBitMapArray(Tiles.words(sample.asBitMapArray(), 0, sizing.words())));
            return filter;
        }
    }

    static final class Counting extends CommonsAdapter<ArrayCountingBloomFilter> {
        @Override
        public ArrayCountingBloomFilter create(Sizing sizing) {
            return new ArrayCountingBloomFilter(shape(sizing));
        }

        @Override
        public long bits(ArrayCountingBloomFilter filter, Sizing sizing) {
            return sizing.bits() * Integer.SIZE;
        }

        @Override
        public Calls<ArrayCountingBloomFilter, ?> calls(Form form) {
            if (form != Form.LONG) {
                throw OutOfReach.of(form);
            }
            return Calls.of(KeyMaker.LONGS, (f, k, i) -> count(f, hasher(k[i])), (f, k, i) -> f.contains(hasher(k[i])));
        }

        /** The filter's own {@code merge} takes time in proportion to the filter's size for each key. */
        private static boolean count(ArrayCountingBloomFilter filter, Hasher key) {
            return filter.add(cells -> key.indices(filter.getShape()).processIndices(index -> cells.test(index, 1)));
        }
    }

    /** A window as Bloomline keeps one: a layer for each quarter and one that is filling, which share the rate. */
    static final class Layered extends CommonsAdapter<LayeredBloomFilter<SimpleBloomFilter>> {
        private static final int FULL_LAYERS = 4;

        @Override
        public LayeredBloomFilter<SimpleBloomFilter> create(Sizing sizing) {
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

        @Override
        public long bits(LayeredBloomFilter<SimpleBloomFilter> filter, Sizing sizing) {
            return (long) filter.getDepth() * filter.getShape().getNumberOfBits();
        }

        @Override
        public LayeredBloomFilter<SimpleBloomFilter> renew(LayeredBloomFilter<SimpleBloomFilter> used, Sizing sizing) {
            return used;
        }

        @Override
        public long leadingKeys(Sizing sizing) {
            return sizing.keys() / (2 * FULL_LAYERS);
        }

        @Override
        public Calls<LayeredBloomFilter<SimpleBloomFilter>, ?> calls(Form form) {
            if (form != Form.LONG) {
                throw OutOfReach.of(form);
            }
            return Calls.of(
                    KeyMaker.LONGS, (f, k, i) -> f.merge(hasher(k[i])), (f, k, i) -> inAnyLayer(f, hasher(k[i])));
        }

        /** The filter's own {@code contains} allocates a whole layer for each key. */
        private static boolean inAnyLayer(LayeredBloomFilter<SimpleBloomFilter> filter, Hasher key) {
            for (int depth = filter.getDepth() - 1; depth >= 0; depth--) {
                if (filter.get(depth).contains(key)) {
                    return true;
                }
            }
            return false;
        }
    }
}
