package io.bloomline.bench.library;

import io.bloomline.FilterSpec;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;

/** Every kind of Bloomline filter, called through the interface that they share. */
abstract class BloomlineAdapter<F extends MembershipFilter> implements Adapter<F> {
    static FilterSpec spec(Sizing sizing) {
        return sizing.form() == Form.LONG
                ? FilterSpec.ofLongs(sizing.keys(), sizing.rate())
                : FilterSpec.ofBytes(sizing.keys(), sizing.rate());
    }

    @Override
    public long bits(F filter, Sizing sizing) {
        return filter.sampledStats().sizeInBytes() * Byte.SIZE;
    }

    @Override
    public Calls<F, ?> calls(Form form) {
        return switch (form) {
            case LONG ->
                new Calls<>(
                        KeyMaker.LONGS,
                        (f, k, i) -> f.add(k[i]),
                        (f, k, i) -> f.mightContain(k[i]),
                        new Calls.Batches<>(
                                (f, k, from, count, scratch) -> f.addAll(k, from, count, scratch.answers),
                                (f, k, from, count, scratch) -> f.mightContainAll(k, from, count, scratch.answers)));
            case STRING -> text(KeyMaker.STRINGS);
            case ACCENTED -> text(KeyMaker.ACCENTED);
            case BUILDER -> text(KeyMaker.BUILDERS);
            case BYTES ->
                byteKeys(
                        KeyMaker.BYTES,
                        (f, k, i) -> f.add(k[i]),
                        (f, k, i) -> f.mightContain(k[i]),
                        (b, k, i) -> b.add(k[i]));
            case RANGE ->
                byteKeys(
                        KeyMaker.PACKED,
                        (f, k, i) -> f.add(k.array(), k.start(i), k.length(i)),
                        (f, k, i) -> f.mightContain(k.array(), k.start(i), k.length(i)),
                        (b, k, i) -> b.add(k.array(), k.start(i), k.length(i)));
            case BYTE_BUFFER ->
                byteKeys(
                        KeyMaker.PACKED,
                        (f, k, i) -> f.add(k.window(i)),
                        (f, k, i) -> f.mightContain(k.window(i)),
                        (b, k, i) -> b.add(k.window(i)));
            case DIRECT_BUFFER ->
                byteKeys(
                        KeyMaker.PACKED,
                        (f, k, i) -> f.add(k.direct(), k.start(i), k.length(i)),
                        (f, k, i) -> f.mightContain(k.direct(), k.start(i), k.length(i)),
                        (b, k, i) -> b.add(k.direct(), k.start(i), k.length(i)));
            case PAIR ->
                byteKeys(
                        KeyMaker.LONGS,
                        (f, k, i) -> f.add(k[i], ~k[i]),
                        (f, k, i) -> f.mightContain(k[i], ~k[i]),
                        (b, k, i) -> b.add(k[i], ~k[i]));
        };
    }

    @Override
    public Calls<F, ?> fillerCalls(Form form) {
        return calls(form == Form.LONG ? form : Form.PAIR);
    }

    private <T extends CharSequence> Calls<F, T[]> text(KeyMaker<T[]> keys) {
        return byteKeys(keys, (f, k, i) -> f.add(k[i]), (f, k, i) -> f.mightContain(k[i]), (b, k, i) -> b.add(k[i]));
    }

    /** Appending hashes the key, so it is timed as part of the batch call. */
    private <K> Calls<F, K> byteKeys(
            KeyMaker<K> keys, Calls.Single<F, K> add, Calls.Single<F, K> lookup, Append<K> append) {
        return new Calls<>(
                keys,
                add,
                lookup,
                new Calls.Batches<>(
                        (f, k, from, count, scratch) ->
                                f.addAll(gather(append, scratch.emptyBatch(f), k, from, count), scratch.answers),
                        (f, k, from, count, scratch) -> f.mightContainAll(
                                gather(append, scratch.emptyBatch(f), k, from, count), scratch.answers)));
    }

    private static <K> KeyBatch gather(Append<K> append, KeyBatch batch, K keys, int from, int count) {
        for (int i = from; i < from + count; i++) {
            append.call(batch, keys, i);
        }
        return batch;
    }

    @FunctionalInterface
    private interface Append<K> {
        void call(KeyBatch batch, K keys, int index);
    }
}
