package io.bloomline.cli;

import io.bloomline.FilterKind;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.KeyCoder;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.FilterDescription;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.agrona.concurrent.SystemEpochClock;
import org.jspecify.annotations.Nullable;

/** A Bloomline filter of any kind, open for lookups. */
final class OwnFilter implements OpenFilter {
    private final MembershipQuery query;
    private final FilterKind kind;
    private final Duration window;
    private final Hashing hashing;
    private final @Nullable OverwriteGuard guard;

    private OwnFilter(MembershipQuery query, FilterKind kind, Duration window, @Nullable OverwriteGuard guard) {
        this.query = query;
        this.kind = kind;
        this.window = window;
        this.guard = guard;
        hashing = new Hashing(query.spec());
    }

    /**
     * A plain filter, or a window that has a writer, is mapped. It then takes no memory of its own, and shows a
     * writer's adds at once.
     *
     * @param anyAge whether to take a window that expired so long ago that it was probably made on another clock. Such
     *     a window would report every key as absent.
     */
    static OwnFilter open(Path file, boolean anyAge) throws IOException {
        FilterDescription saved = Filters.describe(file);
        FilterKind kind = saved.kind();
        if (kind != FilterKind.PLAIN && saved.sealed()) {
            MembershipFilter loaded = anyAge ? Filters.load(file, SystemEpochClock.INSTANCE) : Filters.load(file);
            return new OwnFilter(loaded, kind, saved.window(), null);
        }
        OverwriteGuard guard = new OverwriteGuard(file);
        MembershipQuery mapped = kind == FilterKind.PLAIN
                ? BloomFilter.openReadOnly(file)
                : anyAge
                        ? WindowedBloomFilter.openReadOnly(file, SystemEpochClock.INSTANCE)
                        : WindowedBloomFilter.openReadOnly(file);
        return new OwnFilter(mapped, kind, saved.window(), guard);
    }

    static OwnFilter read(InputStream in, boolean anyAge) throws IOException {
        MembershipFilter filter = anyAge ? Filters.readFrom(in, SystemEpochClock.INSTANCE) : Filters.readFrom(in);
        if (filter instanceof WindowedBloomFilter windowed) {
            return new OwnFilter(filter, FilterKind.WINDOWED, windowed.window(), null);
        }
        FilterKind kind = filter instanceof GrowingBloomFilter
                ? FilterKind.GROWING
                : filter instanceof CountingBloomFilter ? FilterKind.COUNTING : FilterKind.PLAIN;
        return new OwnFilter(filter, kind, Duration.ZERO, null);
    }

    FilterKind kind() {
        return kind;
    }

    /** Zero unless the filter is windowed. */
    Duration window() {
        return window;
    }

    @Override
    public MembershipQuery query() {
        return query;
    }

    @Override
    public KeyCoder newCoder() {
        return hashing.newCoder();
    }

    @Override
    public void lookUp(KeyRun keys) throws IOException {
        if (guard != null) {
            // Checked before the lookups too, since reading a page that has been cut off can crash the JVM.
            guard.check(query.spec());
        }
        hashing.lookUp(keys, query);
        if (guard != null) {
            guard.check(query.spec());
        }
    }
}
