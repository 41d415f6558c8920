package io.bloomline.bench.library;

import io.bloomline.bench.keys.Ids;
import java.io.IOException;
import java.nio.file.Path;

/** A filter of any library, as the benchmarks see it. The types of the filter and of its keys are erased here. */
public final class Subject implements AutoCloseable {
    /** The keys that a benchmark method handles in one invocation: enough for JMH's own cost to vanish. */
    public static final int CHUNK = 5 * Calls.BATCH;

    private static final long TILED_ABOVE = Long.getLong("bench.tiledAbove", 2_000_000);
    private static final long SAMPLE_KEYS = 500_000;

    /** A window is steady once it has begun to forget. This many windows also end between two rotations. */
    private static final double WINDOWS_OF_TRAFFIC = 1.4;

    private final Adapter<Object> adapter;
    private final boolean tiled;
    private Object filter;

    @SuppressWarnings("unchecked")
    private Subject(Adapter<?> adapter, Object filter, boolean tiled) {
        this.adapter = (Adapter<Object>) adapter;
        this.filter = filter;
        this.tiled = tiled;
    }

    public static Subject empty(Library library, Sizing sizing) throws IOException {
        Adapter<?> adapter = library.adapter(sizing);
        return new Subject(adapter, adapter.create(), false);
    }

    /**
     * Returns a filter that holds this share of its planned keys, or a window in its steady state. The keys include the
     * first {@code members} of {@link Ids#MEMBER}.
     */
    @SuppressWarnings("unchecked")
    public static Subject loaded(Library library, Sizing sizing, double share, long members) throws IOException {
        if (sizing.keys() <= 0 || sizing.keys() % CHUNK != 0) {
            throw new IllegalArgumentException("keys must be a positive multiple of " + CHUNK);
        }
        if (library == Library.GUAVA_READER || library == Library.SPARK_READER) {
            Library writer = library == Library.GUAVA_READER ? Library.GUAVA : Library.SPARK;
            Subject written = loaded(writer, sizing, share, members);
            Path file = Scratch.newFile();
            written.save(file);
            ReaderAdapter reader = new ReaderAdapter(sizing, writer, file);
            return new Subject(reader, reader.create(), written.tiled);
        }
        Adapter<?> adapter = library.adapter(sizing);
        long keys = Math.round(sizing.keys() * (library.isWindow() ? WINDOWS_OF_TRAFFIC : share));
        if (adapter instanceof Tiling && sizing.keys() > TILED_ABOVE) {
            Subject sample = empty(library, sizing.withKeys(SAMPLE_KEYS))
                    .load((keys - members) * SAMPLE_KEYS / sizing.keys(), 0);
            return new Subject(adapter, ((Tiling<Object>) adapter).tile(sample.filter), true).load(members, members);
        }
        return new Subject(adapter, adapter.create(), false).load(keys, members);
    }

    /** Spreads the members evenly over the last planned load, so that a window or a grown filter has some of each age. */
    private Subject load(long keys, long members) {
        Calls<Object, Object> memberCalls = calls();
        Calls<Object, Object> fillerCalls = erased(adapter.fillerCalls());
        long stride = Math.min(keys, adapter.sizing.keys()) / Math.max(members, 1);
        long[] ids = new long[CHUNK];
        boolean[] answers = new boolean[Calls.BATCH];
        for (long age = keys / CHUNK - 1; age >= 0; age--) {
            boolean isMember = members > 0 && age % stride == 0 && age / stride < members / CHUNK;
            Calls<Object, Object> calls = isMember ? memberCalls : fillerCalls;
            Object chunk = calls.keys()
                    .make(isMember ? Ids.MEMBER.fill(age / stride * CHUNK, ids) : Ids.FILLER.fill(age * CHUNK, ids));
            passTime((double) CHUNK / adapter.sizing.keys());
            for (int from = 0; from < CHUNK; from += Calls.BATCH) {
                calls.addAll().call(filter, chunk, from, answers);
            }
        }
        return this;
    }

    public Object filter() {
        return filter;
    }

    /** Returns calls for one thread. */
    public Calls<Object, Object> calls() {
        return erased(adapter.calls());
    }

    @SuppressWarnings("unchecked")
    private static Calls<Object, Object> erased(Calls<Object, ?> calls) {
        return (Calls<Object, Object>) calls;
    }

    /** Counts the keys of a chunk that the filter says yes to. */
    public int count(Calls<Object, Object> calls, Object chunk) {
        boolean[] answers = new boolean[Calls.BATCH];
        int found = 0;
        for (int from = 0; from < CHUNK; from += Calls.BATCH) {
            found += calls.lookUpAll().call(filter, chunk, from, answers);
        }
        return found;
    }

    public boolean isTiled() {
        return tiled;
    }

    public double bitsPerKey() {
        return (double) adapter.bits(filter) / adapter.sizing.keys();
    }

    public void clear() throws IOException {
        filter = adapter.emptied(filter);
    }

    public void passTime(double windows) {
        adapter.passTime(filter, windows);
    }

    public void save(Path file) throws IOException {
        adapter.save(filter, file);
    }

    @Override
    public void close() {
        adapter.close(filter);
    }
}
