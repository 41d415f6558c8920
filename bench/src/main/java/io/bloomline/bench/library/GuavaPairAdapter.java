package io.bloomline.bench.library;

import com.google.common.hash.BloomFilter;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import java.io.IOException;

/**
 * The usual home-made window: two Guava filters, each for a whole window at half the rate, of which the older is replaced
 * once a window. The replacing is not timed, as if a timer thread did it.
 */
final class GuavaPairAdapter extends Adapter<GuavaPairAdapter.Pair> implements Tiling<GuavaPairAdapter.Pair> {
    private final GuavaAdapter guava;

    static final class Pair {
        private volatile BloomFilter<Object> current;
        private volatile BloomFilter<Object> previous;
        private double age;

        Pair(BloomFilter<Object> current, BloomFilter<Object> previous, double age) {
            this.current = current;
            this.previous = previous;
            this.age = age;
        }

        /** Like a window's add, this renews the key and tells whether it was new. */
        boolean add(Object key) {
            return current.put(key) && !previous.mightContain(key);
        }

        boolean contains(Object key) {
            return current.mightContain(key) || previous.mightContain(key);
        }
    }

    GuavaPairAdapter(Sizing sizing) {
        super(sizing);
        guava = new GuavaAdapter(Sizing.of(sizing.form(), sizing.keys(), sizing.rate() / 2));
    }

    @Override
    Pair create() {
        return new Pair(guava.create(), guava.create(), 0);
    }

    @Override
    Calls<Pair, ?> calls() {
        return sizing.form() == Form.LONG
                ? Calls.of(KeyMaker.LONGS, (f, k, i) -> f.add(k[i]), (f, k, i) -> f.contains(k[i]))
                : Calls.of(sizing.form().strings(), (f, k, i) -> f.add(k[i]), (f, k, i) -> f.contains(k[i]));
    }

    @Override
    long bits(Pair pair) {
        return 2 * guava.sizing.bits();
    }

    @Override
    void passTime(Pair pair, double windows) {
        if (pair.age + windows / 2 > 1) {
            pair.previous = pair.current;
            pair.current = guava.create();
            pair.age = 0;
        }
        pair.age += windows;
    }

    @Override
    public Pair tile(Pair sample) throws IOException {
        return new Pair(guava.tile(sample.current), guava.tile(sample.previous), sample.age);
    }
}
