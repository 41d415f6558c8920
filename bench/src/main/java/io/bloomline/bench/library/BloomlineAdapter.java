package io.bloomline.bench.library;

import static io.bloomline.bench.library.Calls.BATCH;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import io.bloomline.bench.library.Calls.Single;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import org.agrona.concurrent.EpochClock;

/** Every kind of Bloomline filter, called through the interface that they share. */
class BloomlineAdapter extends Adapter<MembershipFilter> {
    private final FilterSpec spec;
    private final Kind kind;

    @FunctionalInterface
    interface Kind {
        /** Only a window uses the clock. */
        MembershipFilter create(EpochClock clock) throws IOException;
    }

    BloomlineAdapter(Sizing sizing, FilterSpec spec, Kind kind) {
        super(sizing);
        this.spec = spec;
        this.kind = kind;
    }

    static FilterSpec spec(Sizing sizing) {
        return sizing.form() == Form.LONG
                ? FilterSpec.ofLongs(sizing.keys(), sizing.rate())
                : FilterSpec.ofBytes(sizing.keys(), sizing.rate());
    }

    @Override
    MembershipFilter create() throws IOException {
        return kind.create(clock);
    }

    @Override
    Calls<MembershipFilter, ?> calls() {
        Key key = spec.hasher().newKey();
        return switch (sizing.form()) {
            case LONG ->
                new Calls<>(
                        KeyMaker.LONGS,
                        (f, k, i) -> f.add(k[i]),
                        (f, k, i) -> f.mightContain(k[i]),
                        (f, k, from, answers) -> f.addAll(k, from, BATCH, answers),
                        (f, k, from, answers) -> f.mightContainAll(k, from, BATCH, answers));
            case HOST, URL, ACCENTED -> text(sizing.form().strings());
            case BUILDER -> text(KeyMaker.BUILDERS);
            case BYTES ->
                calls(
                        KeyMaker.BYTES,
                        (f, k, i) -> f.add(k[i]),
                        (f, k, i) -> f.mightContain(k[i]),
                        (b, k, i) -> b.add(k[i]));
            case BYTE_BUFFER ->
                calls(
                        KeyMaker.PACKED,
                        (f, k, i) -> f.add(k.select(i)),
                        (f, k, i) -> f.mightContain(k.select(i)),
                        (b, k, i) -> b.add(k.select(i)));
            case DIRECT_BUFFER ->
                calls(
                        KeyMaker.PACKED,
                        (f, k, i) -> f.add(k.direct(), k.start(i), k.length(i)),
                        (f, k, i) -> f.mightContain(k.direct(), k.start(i), k.length(i)),
                        (b, k, i) -> b.add(k.direct(), k.start(i), k.length(i)));
            case PAIR ->
                calls(
                        KeyMaker.LONGS,
                        (f, k, i) -> f.add(k[i], ~k[i]),
                        (f, k, i) -> f.mightContain(k[i], ~k[i]),
                        (b, k, i) -> b.add(k[i], ~k[i]));
            case KEY ->
                calls(
                        KeyMaker.LONGS,
                        (f, k, i) -> f.add(key.clear().put(k[i]).put(~k[i])),
                        (f, k, i) -> f.mightContain(key.clear().put(k[i]).put(~k[i])),
                        (b, k, i) -> b.add(key.clear().put(k[i]).put(~k[i])));
        };
    }

    /** Random longs serve as the hashes of byte keys, which then need not be made. */
    @Override
    Calls<MembershipFilter, ?> fillerCalls() {
        return sizing.form() == Form.LONG
                ? calls()
                : calls(KeyMaker.LONGS, (f, k, i) -> false, (f, k, i) -> false, (b, k, i) -> b.addHash(k[i]));
    }

    private <T extends CharSequence> Calls<MembershipFilter, T[]> text(KeyMaker<T[]> keys) {
        return calls(keys, (f, k, i) -> f.add(k[i]), (f, k, i) -> f.mightContain(k[i]), (b, k, i) -> b.add(k[i]));
    }

    /** Putting a key in a batch hashes it, so that is timed as part of the batch call. */
    private <K> Calls<MembershipFilter, K> calls(
            KeyMaker<K> keys, Single<MembershipFilter, K> add, Single<MembershipFilter, K> lookup, Append<K> append) {
        KeyBatch batch = spec.hasher().newBatch(BATCH);
        return new Calls<>(
                keys,
                add,
                lookup,
                (f, k, from, answers) -> f.addAll(append.all(batch, k, from), answers),
                (f, k, from, answers) -> f.mightContainAll(append.all(batch, k, from), answers));
    }

    @FunctionalInterface
    private interface Append<K> {
        void one(KeyBatch batch, K keys, int index);

        default KeyBatch all(KeyBatch batch, K keys, int from) {
            batch.clear();
            for (int i = from; i < from + BATCH; i++) {
                one(batch, keys, i);
            }
            return batch;
        }
    }

    @Override
    long bits(MembershipFilter filter) {
        return filter.sampledStats().sizeInBytes() * Byte.SIZE;
    }

    @Override
    MembershipFilter emptied(MembershipFilter full) {
        full.clear();
        return full;
    }

    @Override
    void save(MembershipFilter filter, Path file) throws IOException {
        filter.save(file);
    }

    @Override
    void close(MembershipFilter filter) {
        filter.close();
    }

    /** Calls that do nothing, beside a filter that is only there to be saved as the others are. */
    static final class Unused extends BloomlineAdapter {
        Unused(Sizing sizing, FilterSpec spec) {
            super(sizing, spec, clock -> BloomFilter.allocate(spec));
        }

        @Override
        Calls<MembershipFilter, ?> calls() {
            return Calls.of(KeyMaker.LONGS, (f, k, i) -> true, (f, k, i) -> true);
        }
    }
}
