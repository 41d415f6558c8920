package io.bloomline.bench.measure;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.Adapter;
import io.bloomline.bench.library.BatchScratch;
import io.bloomline.bench.library.Calls;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.library.Tiling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A library at one size, with the means to fill its filters and to make keys for them. None of this is timed. */
public final class Subject<F, K> {
    /** Enough keys for a tile's rate to be within a percent of the whole's. */
    private static final long SAMPLE_KEYS = 250_000;

    /** Fillers are numbered far above the members. */
    private static final long FIRST_FILLER = 1L << 40;

    final Adapter<F> adapter;
    final Calls<F, K> calls;
    final Sizing sizing;
    final int probeKeys;
    private final HostNames hosts;
    private final boolean tiled;

    private Subject(
            Adapter<F> adapter, Calls<F, K> calls, Sizing sizing, HostNames hosts, int probeKeys, boolean mayTile) {
        this.adapter = adapter;
        this.calls = calls;
        this.sizing = sizing;
        this.hosts = hosts;
        // Host names take far more memory than longs, and so push the filter out of the caches sooner.
        this.probeKeys = sizing.form() == Form.LONG ? probeKeys : probeKeys / 2;
        this.tiled = mayTile && adapter instanceof Tiling && sizing.keys() > probeKeys;
    }

    /** {@code probeKeys} and the sizing's keys are multiples of 10,000. */
    public static <F> Subject<F, ?> of(
            Adapter<F> adapter, Sizing sizing, HostNames hosts, int probeKeys, boolean mayTile) {
        return new Subject<>(adapter, adapter.calls(sizing.form()), sizing, hosts, probeKeys, mayTile);
    }

    public boolean isTiled() {
        return tiled;
    }

    K keys(long[] ids) {
        return calls.keys().make(ids, hosts);
    }

    /** Returns a filter that holds {@code load} keys, among them all that {@link #probes} takes for members. */
    public F filled(long load) {
        long members = members(load);
        F filter = tiled ? tiled(load - members) : adapter.create(sizing);
        add(calls, filter, FIRST_FILLER, adapter.leadingKeys(sizing));
        add(calls, filter, 0, members);
        if (!tiled) {
            add(adapter.fillerCalls(sizing.form()), filter, FIRST_FILLER, load - members);
        }
        return filter;
    }

    /** Returns a filter with the bits of {@code load} keys that no one will ask for. */
    F tiled(long load) {
        Sizing small = sizing.withKeys(Math.min(SAMPLE_KEYS, sizing.keys() / 2));
        F sample = adapter.create(small);
        add(calls, sample, FIRST_FILLER, load * small.keys() / sizing.keys());
        try {
            return ((Tiling<F>) adapter).tile(sample, sizing);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long members(long load) {
        return tiled || sizing.form() != Form.LONG ? Math.min(load, probeKeys) : load;
    }

    /** A shuffled run of keys, of which {@code hits} are members, spread evenly over the order of adding. */
    K probes(long load, int hits) {
        return probesAmong(members(load), hits);
    }

    K probesAmong(long members, int hits) {
        long[] ids = Ids.strangers(0, new long[probeKeys]);
        for (int i = 0; i < hits; i++) {
            ids[i] = Ids.member(i * members / hits);
        }
        return keys(Ids.shuffled(ids));
    }

    /** Counts the members that a full filter denies, of those that any probe asks for. */
    public int falseNegatives(F filter) {
        int asked = (int) Math.min(sizing.keys(), probeKeys / 10);
        long[] ids = new long[asked];
        Arrays.setAll(ids, i -> Ids.member(i * members(sizing.keys()) / asked));
        return asked - found(filter, ids);
    }

    /** Counts the false positives among so many strangers, but stops once there are more than {@code enough}. */
    public long falsePositives(F filter, long probes, long enough) {
        long[] ids = new long[Loops.CHUNK];
        long found = 0;
        for (long at = 0; at < probes && found <= enough; at += ids.length) {
            found += found(filter, Ids.strangers(at, ids));
        }
        return found;
    }

    private int found(F filter, long[] ids) {
        K keys = keys(ids);
        int found = 0;
        for (int i = 0; i < ids.length; i++) {
            found += calls.lookup().call(filter, keys, i) ? 1 : 0;
        }
        return found;
    }

    private <R> void add(Calls<F, R> through, F filter, long first, long count) {
        int parts = adapter.fillsInParallel() && count > probeKeys
                ? Runtime.getRuntime().availableProcessors()
                : 1;
        IntStream.range(0, parts)
                .parallel()
                .forEach(part ->
                        addRange(through, filter, first + count * part / parts, first + count * (part + 1) / parts));
    }

    private <R> void addRange(Calls<F, R> through, F filter, long from, long to) {
        BatchScratch scratch = new BatchScratch();
        long[] ids = new long[BatchScratch.KEYS];
        for (long at = from; at < to; at += ids.length) {
            int count = (int) Math.min(ids.length, to - at);
            R keys = through.keys().make(Ids.members(at, ids), hosts);
            adapter.beforeAdding(count, sizing);
            Calls.Batches<F, R> batches = through.batches();
            if (batches != null) {
                batches.add().call(filter, keys, 0, count, scratch);
            } else {
                for (int i = 0; i < count; i++) {
                    through.add().call(filter, keys, i);
                }
            }
        }
    }
}
