package io.bloomline.bench.library;

import io.bloomline.bench.keys.KeyMaker;
import java.util.Map;
import org.apache.hive.common.util.BloomKFilter;

/** Hive's BloomKFilter. Made from an array, it takes any size, where its factory knows only a rate of 5%. */
final class HiveAdapter extends Adapter<BloomKFilter> implements Tiling<BloomKFilter> {
    HiveAdapter(Sizing sizing) {
        super(sizing.calibrated(Map.of(1e-2, 10.1, 1e-3, 18.4)));
    }

    @Override
    BloomKFilter create() {
        return BloomKFilter.build(new long[sizing.words()], sizing.hashes());
    }

    @Override
    Calls<BloomKFilter, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> Calls.ofSilent(KeyMaker.LONGS, (f, k, i) -> f.addLong(k[i]), (f, k, i) -> f.testLong(k[i]));
            case BYTES -> Calls.ofSilent(KeyMaker.BYTES, (f, k, i) -> f.addBytes(k[i]), (f, k, i) -> f.testBytes(k[i]));
            default ->
                Calls.ofSilent(
                        sizing.form().strings(), (f, k, i) -> f.addString(k[i]), (f, k, i) -> f.testString(k[i]));
        };
    }

    @Override
    public BloomKFilter tile(BloomKFilter sample) {
        return BloomKFilter.build(Tiling.words(sample.getBitSet(), 0, sizing.words()), sizing.hashes());
    }
}
