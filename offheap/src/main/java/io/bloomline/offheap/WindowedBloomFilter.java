package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.hash.Platform;
import io.bloomline.layout.Census;
import io.bloomline.offheap.chain.Chain;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.chain.WindowSchedule;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.Snapshot;
import io.bloomline.spec.Specs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.SystemEpochClock;

/**
 * A filter that forgets. A key is present for at least the window after its latest add, even one that returned false,
 * and is gone by 1.25 windows. The spec's key count is the adds in one window, repeats included. Beyond that load the
 * filter takes more memory and its rate rises, but it never forgets early.
 *
 * <p>Time is the later of the clock and the latest add. So a clock that steps back stops the ageing until it has caught
 * up, and one that jumps ahead expires what it has passed.
 *
 * <p>Lookups are lock-free. Adds are too, except while a generation is being opened: an add may then wait for the
 * thread that opens it, for one that clears the 4 KiB block which both need, or briefly for a save or a scan. An add
 * that needs memory which the ceiling or the machine denies throws {@link MemoryLimitException}.
 * In a batch, the keys before that one are added and their results written.
 *
 * <p>{@code estimatedKeys} counts a key once for each quarter of the window in which it was added.
 */
public final class WindowedBloomFilter extends ChainFilter {
    /** 73 million years, or 73 in nanoseconds: beyond this, differences between times could overflow. */
    private static final long MAX_TIME = -Generation.NEVER / 2;

    private final EpochClock clock;
    private final long plannedKeys;

    private WindowedBloomFilter(FilterSpec plan, WindowSchedule schedule, Chain chain, EpochClock clock) {
        super(plan, chain, schedule.lifetimeMillis());
        this.clock = Objects.requireNonNull(clock, "clock");
        this.plannedKeys = schedule.plannedKeys();
    }

    /** Creates an empty filter on the system clock. The window is from 4 ms to 1,000 years, and the spec not classic. */
    public static WindowedBloomFilter allocate(FilterSpec spec, Duration window) {
        return allocate(spec, window, SystemEpochClock.INSTANCE);
    }

    /**
     * Creates an empty filter on a clock of milliseconds, such as a cached clock or one that tells event time. For a
     * {@link java.time.Clock}, pass {@code clock::millis}.
     */
    public static WindowedBloomFilter allocate(FilterSpec spec, Duration window, EpochClock clock) {
        return allocate(spec, window, clock, Long.MAX_VALUE);
    }

    /** Creates an empty filter whose bit arrays never take more than {@code maxBytes}. The ceiling is saved with it. */
    public static WindowedBloomFilter allocate(FilterSpec spec, Duration window, EpochClock clock, long maxBytes) {
        Platform.require();
        if (window.compareTo(Duration.ofMillis(WindowSchedule.MIN_WINDOW_MILLIS)) < 0
                || window.compareTo(Duration.ofMillis(WindowSchedule.MAX_WINDOW_MILLIS)) > 0) {
            throw new IllegalArgumentException("window must be from 4 ms to 1,000 years, but is " + window);
        }
        FilterSpec plan = spec;
        // Rounded up, so that no key goes early.
        WindowSchedule schedule =
                new WindowSchedule(plan, window.plusNanos(999_999).toMillis());
        return new WindowedBloomFilter(plan, schedule, Chain.allocate(schedule, maxBytes), clock);
    }

    /** Reads and verifies a saved windowed filter, which goes on ageing by the system clock. */
    public static WindowedBloomFilter load(Path file) throws IOException {
        return load(file, SystemEpochClock.INSTANCE);
    }

    /** Reads and verifies a saved windowed filter, which goes on ageing by the given clock. */
    public static WindowedBloomFilter load(Path file, EpochClock clock) throws IOException {
        return of(FilterIo.load(file, FilterKind.WINDOWED), clock);
    }

    /** Reads and verifies one windowed filter on the system clock, and leaves the stream open just past it. */
    public static WindowedBloomFilter readFrom(InputStream in) throws IOException {
        return readFrom(in, SystemEpochClock.INSTANCE);
    }

    /** Reads and verifies one windowed filter on the given clock, and leaves the stream open just past it. */
    public static WindowedBloomFilter readFrom(InputStream in, EpochClock clock) throws IOException {
        return of(FilterIo.read(in, FilterKind.WINDOWED), clock);
    }

    static WindowedBloomFilter of(Snapshot snapshot, EpochClock clock) throws FilterFormatException {
        Header header = snapshot.header();
        WindowSchedule schedule;
        try {
            schedule = new WindowSchedule(header.spec(), header.windowMillis());
        } catch (IllegalArgumentException e) {
            throw new FilterFormatException("the header describes no possible window: " + e.getMessage());
        }
        return new WindowedBloomFilter(
                header.spec(), schedule, Chain.restore(schedule, header.ceiling(), generationsOf(snapshot)), clock);
    }

    /** How long a key is kept at least. */
    public Duration window() {
        return Duration.ofMillis(windowMillis);
    }

    @Override
    long now() {
        long time = clock.time();
        if (time > MAX_TIME || time < -MAX_TIME) {
            throw new IllegalStateException("the clock reads " + time + ", which is no time in milliseconds");
        }
        return time;
    }

    @Override
    FilterStats stats(long maxLines) {
        Census census = chain.census(maxLines, now());
        return Specs.stats(spec, census, census.exceeds(plannedKeys), chain.heldBytes());
    }
}
