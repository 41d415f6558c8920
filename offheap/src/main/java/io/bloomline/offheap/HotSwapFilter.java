package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.batch.Stage;
import io.bloomline.layout.Census;
import io.bloomline.layout.Kernel;
import io.bloomline.offheap.format.Snapshot;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.offheap.swap.FileVersion;
import io.bloomline.offheap.swap.PathPoller;
import io.bloomline.spec.Specs;
import io.bloomline.support.Closed;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A read-only filter that follows a path. A background thread notices a new file, loads and verifies it, and switches
 * to it; lookups are lock-free, and neither fail nor wait. The filter serves from private memory, so the file may be
 * renamed over, overwritten in place or deleted. It holds twice the file's size after its first swap.
 *
 * <p>A replacement must be a sealed plain filter with the first file's key type, hash and seed, so that a {@code
 * KeyBatch} stays valid. Its size and rate may differ. Any other is reported, and the old filter keeps serving. A batch
 * that spans a swap may answer its earlier keys from the old filter and its later keys from the new.
 */
public final class HotSwapFilter extends HashingQuery {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);

    private final Path file;
    private final PathPoller poller;
    private volatile @Nullable Edition serving;
    private volatile long swaps;

    // Guarded by this object's lock.
    private FileVersion servedVersion;

    private HotSwapFilter(
            Path file, FileVersion version, Snapshot first, Duration interval, Consumer<Exception> onFailure) {
        super(first.header().spec(), false);
        this.file = file;
        this.servedVersion = version;
        this.serving = new Edition(first);
        this.poller = new PathPoller(file, interval, this::refresh, onFailure);
    }

    /** Follows the path once a second, and logs each bad replacement as a warning through {@link System.Logger}. */
    public static HotSwapFilter follow(Path file) throws IOException {
        return follow(
                file,
                DEFAULT_INTERVAL,
                failure -> System.getLogger(HotSwapFilter.class.getName())
                        .log(System.Logger.Level.WARNING, "still serving the previous filter: " + failure));
    }

    /**
     * Loads the file and follows its path.
     *
     * @param interval the pause between looks at the path
     * @param onFailure told once, on the background thread, of each replacement that cannot be served
     * @throws IOException if the first file cannot be served
     */
    public static HotSwapFilter follow(Path file, Duration interval, Consumer<Exception> onFailure) throws IOException {
        Objects.requireNonNull(onFailure, "onFailure");
        if (interval.isNegative() || interval.isZero()) {
            throw new IllegalArgumentException("interval must be positive, but is " + interval);
        }
        FileVersion version = FilterIo.reading(file, () -> FileVersion.of(file));
        requireServable(file, version, version.header().spec());
        Snapshot first = FilterIo.load(file, FilterKind.PLAIN);
        version = version.loadedAs(first);
        requireServable(file, version, first.header().spec());
        HotSwapFilter filter = new HotSwapFilter(file, version, first, interval, onFailure);
        filter.poller.start();
        return filter;
    }

    /**
     * Looks at the path now, and returns whether it switched to a new file.
     *
     * @throws IOException if the file cannot be served, in which case the old filter still is
     */
    public synchronized boolean refresh() throws IOException {
        Edition old = edition();
        // Taken first, so that a change during the load is noticed next time.
        FileVersion version = FilterIo.reading(file, () -> FileVersion.of(file));
        if (version.equals(servedVersion)) {
            return false;
        }
        // Before the load to spare its cost, and after it because the file may have changed in between.
        requireServable(file, version, spec);
        Snapshot next = FilterIo.loadOnOneThread(file, FilterKind.PLAIN);
        version = version.loadedAs(next);
        requireServable(file, version, spec);
        serving = new Edition(next);
        ((Memory) old.kernel.region()).release();
        servedVersion = version;
        swaps++;
        return true;
    }

    /** The number of times that a new file has been put in service. */
    public long swaps() {
        return swaps;
    }

    private static void requireServable(Path file, FileVersion version, FilterSpec first) throws FilterFormatException {
        if (version.unsealed()) {
            throw new FilterFormatException(
                    "cannot serve " + file + ": it is unsealed, so a writer has it open or died");
        }
        List<String> differences = Specs.hashingDifferences(version.header().spec(), first);
        if (!differences.isEmpty()) {
            throw new FilterFormatException(
                    "cannot serve " + file + ": it hashes keys differently, " + String.join(", ", differences));
        }
    }

    @Override
    boolean containsHash(long hash) {
        while (true) {
            Edition edition = edition();
            boolean present = edition.kernel.contains(hash);
            if (isStill(edition)) {
                return present;
            }
        }
    }

    @Override
    int containsHashes(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        while (true) {
            Edition edition = edition();
            int trues = edition.kernel.containsAll(hashes, from, count, found, at, stage);
            if (isStill(edition)) {
                return trues;
            }
        }
    }

    @Override
    FilterStats stats(long maxLines) {
        while (true) {
            Edition edition = edition();
            Census census = edition.kernel.census(maxLines);
            if (isStill(edition)) {
                return Specs.arrayStats(edition.plan, census, edition.plan.sizeInBytes());
            }
        }
    }

    /** The spec of the file now in service. */
    @Override
    public FilterSpec spec() {
        Edition edition = serving;
        return edition == null ? spec : edition.plan;
    }

    /** The fence keeps the reads of bits from drifting past the check that vouches for them. */
    private boolean isStill(Edition edition) {
        VarHandle.acquireFence();
        return serving == edition;
    }

    private Edition edition() {
        Edition edition = serving;
        if (edition == null) {
            throw Closed.exception();
        }
        return edition;
    }

    @Override
    boolean isClosed() {
        return serving == null;
    }

    /** {@inheritDoc} This also ends the background thread. */
    @Override
    public synchronized void close() {
        poller.stop();
        Edition last = serving;
        serving = null;
        if (last != null) {
            ((Memory) last.kernel.region()).abandon();
        }
    }

    /** One file's time in service. */
    private static final class Edition {
        final FilterSpec plan;
        final Kernel kernel;

        Edition(Snapshot snapshot) {
            plan = snapshot.header().spec();
            kernel = Specs.layout(plan).kernel(snapshot.bits());
        }
    }
}
