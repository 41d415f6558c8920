package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import org.apache.hive.common.util.BloomKFilter;

/** Hive's BloomKFilter. Made from an array, it takes any size, where its factory knows only a rate of 5%. */
final class HiveAdapter implements Tiling<BloomKFilter> {
    @Override
    public BloomKFilter create(Sizing sizing) {
        return BloomKFilter.build(new long[sizing.words()], sizing.classicHashes());
    }

    @Override
    public BloomKFilter renew(BloomKFilter used, Sizing sizing) {
        used.reset();
        return used;
    }

    @Override
    public Calls<BloomKFilter, ?> calls(Form form) {
        return switch (form) {
            case LONG ->
                Calls.of(
                        KeyMaker.LONGS,
                        (f, k, i) -> {
                            f.addLong(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.testLong(k[i]));
            case STRING ->
                Calls.of(
                        KeyMaker.STRINGS,
                        (f, k, i) -> {
                            f.addString(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.testString(k[i]));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> {
                            f.addBytes(k[i]);
                            return true;
                        },
                        (f, k, i) -> f.testBytes(k[i]));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public BloomKFilter tile(BloomKFilter sample, Sizing sizing) {
        return BloomKFilter.build(Tiles.words(sample.getBitSet(), 0, sizing.words()), sizing.classicHashes());
    }
}
