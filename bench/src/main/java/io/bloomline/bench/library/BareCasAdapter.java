package io.bloomline.bench.library;

import io.bloomline.bench.keys.KeyMaker;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The least that an atomic add can cost: one load and one compare-and-set of a random word, with no hashing. */
final class BareCasAdapter extends Adapter<long[]> {
    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

    /** With the memory of a {@code fast()} filter. */
    BareCasAdapter(Sizing sizing) {
        super(new Sizing(
                sizing.form(),
                sizing.keys(),
                sizing.rate(),
                (double) BloomlineAdapter.spec(sizing).fast().bits() / sizing.keys()));
    }

    @Override
    long[] create() {
        return new long[sizing.words()];
    }

    @Override
    Calls<long[], ?> calls() {
        return Calls.of(KeyMaker.LONGS, (f, k, i) -> set(f, k[i]), (f, k, i) -> (f[word(f, k[i])] >>> k[i] & 1) != 0);
    }

    /** Its time does not depend on its load, so it needs none. */
    @Override
    Calls<long[], ?> fillerCalls() {
        return Calls.of(KeyMaker.LONGS, (f, k, i) -> true, (f, k, i) -> true);
    }

    private static boolean set(long[] words, long key) {
        int word = word(words, key);
        long seen = words[word];
        return WORDS.compareAndSet(words, word, seen, seen | 1L << key);
    }

    private static int word(long[] words, long key) {
        return (int) ((key >>> 32) * words.length >>> 32);
    }
}
