package io.bloomline.offheap.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.Fixtures;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.agrona.concurrent.EpochClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Files that the jars of release 1.0 wrote, in states that later releases do not get into. They cannot be made again, and
 * every release must open them whole. Their keys are the longs from 0 up.
 */
class FirstReleaseStatesTest {
    private static final Path FOLDER = Path.of("src/test/resources/golden/v1-states");

    /**
     * A window of 60 seconds, for 200 keys at 1e-9. Its first add read microseconds for milliseconds, and 1.0 then stamped
     * every add with that time. The other keys came 250 ms apart from {@link Golden#START} on.
     */
    private static final Path STOPPED_WINDOW = FOLDER.resolve("stopped-window.bloom");

    /** For 200 keys at 1e-9. Each key was added once, but keys 0 to 9 were added 20 times. */
    private static final Path STUCK_COUNTERS = FOLDER.resolve("stuck-counters.bloom");

    /** Planned for one key at 0.01, and given 10,000. */
    private static final Path MUCH_GROWN = FOLDER.resolve("much-grown.bloom");

    private static final int KEYS = 200;
    private static final long WINDOW = Fixtures.WINDOW.toMillis();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStoppedWindowKeepsItsKeysForAWindowAndThenAgesAgain(boolean mapped) throws IOException {
        AtomicLong clock = new AtomicLong(Golden.END);
        try (MembershipFilter window =
                mapped ? mapStoppedWindow(clock::get) : Filters.load(STOPPED_WINDOW, clock::get)) {
            for (int second = 0; second <= 60; second++) {
                clock.set(Golden.END + 1000L * second);
                window.add(1000 + second);
                Fixtures.assertHolds(window, 0, KEYS);
            }
            for (int second = 61; second <= 150; second++) {
                clock.set(Golden.END + 1000L * second);
                window.add(1000 + second);
                Fixtures.assertHolds(window, 1000 + second - 60, 1000 + second + 1);
            }
            assertThat(Fixtures.found(window, 0, 1000 + 60)).isZero();
        }
    }

    private MembershipFilter mapStoppedWindow(EpochClock clock) throws IOException {
        Path copy = Files.copy(STOPPED_WINDOW, directory.resolve("copy"));
        return WindowedBloomFilter.builder(Filters.describe(copy).spec(), Fixtures.WINDOW)
                .clock(clock)
                .openOrCreate(copy);
    }

    @Test
    void onTheSystemClockAStoppedWindowAgesFromItsOpeningWithoutAnyAdd() throws IOException {
        long before = System.currentTimeMillis();
        Path saved = directory.resolve("saved");
        try (MembershipFilter window = Filters.load(STOPPED_WINDOW)) {
            window.save(saved);
        }
        long after = System.currentTimeMillis();
        try (MembershipQuery within = Filters.load(saved, () -> before + WINDOW);
                MembershipQuery past = Filters.load(saved, () -> after + WINDOW + 1)) {
            Fixtures.assertHolds(within, 0, KEYS);
            assertThat(Fixtures.found(past, 0, KEYS)).isZero();
        }
    }

    @Test
    void countersStuckAtFifteenNeverMoveAgain() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.load(STUCK_COUNTERS)) {
            assertAnswersAsThePageSays(STUCK_COUNTERS, filter, KEYS);
            assertThat(STUCK_COUNTERS).hasBinaryContent(Fixtures.bytesOf(filter));
            LongStream.range(0, 10 * 20).forEach(i -> filter.remove(i % 10));
            assertThat(STUCK_COUNTERS).hasBinaryContent(Fixtures.bytesOf(filter));
            LongStream.range(10, KEYS).forEach(filter::remove);
            Fixtures.assertHolds(filter, 0, 10);
            assertThat(Fixtures.found(filter, 10, KEYS)).isZero();
        }
    }

    @Test
    void stuckCountersStayStuckInAFileWithHighCounts() throws IOException {
        Path saved = directory.resolve("saved");
        try (CountingBloomFilter filter = CountingBloomFilter.load(STUCK_COUNTERS)) {
            LongStream.range(0, 20).forEach(i -> Fixtures.fill(filter, 10, KEYS));
            filter.save(saved);
        }
        ReferenceReader reference = new ReferenceReader(Files.readAllBytes(saved));
        assertThat(LongStream.range(0, 10)).allMatch(key -> reference.count(ReferenceHashing.bytesOf(key)) == 65_535);
        try (CountingBloomFilter filter = CountingBloomFilter.load(saved)) {
            LongStream.range(0, 21 * KEYS).forEach(i -> filter.remove(i % KEYS));
            Fixtures.assertHolds(filter, 0, 10);
            assertThat(Fixtures.found(filter, 10, KEYS)).isZero();
        }
    }

    @Test
    void aMuchGrownFilterGoesOnGrowingWithinItsRate() throws IOException {
        try (MembershipFilter filter = Filters.load(MUCH_GROWN)) {
            assertAnswersAsThePageSays(MUCH_GROWN, filter, 10_000);
            assertThat(MUCH_GROWN).hasBinaryContent(Fixtures.bytesOf(filter));
            Fixtures.assertHolds(Fixtures.fill(filter, 10_000, 100_000), 0, 100_000);
            assertThat(filter.stats().falsePositiveRate()).isLessThanOrEqualTo(0.01);
        }
    }

    private static void assertAnswersAsThePageSays(Path file, MembershipQuery filter, int keys) throws IOException {
        Fixtures.assertHolds(filter, 0, keys);
        ReferenceReader reference = new ReferenceReader(Files.readAllBytes(file));
        assertThat(LongStream.range(0, 2L * keys))
                .allMatch(key -> reference.mightContain(ReferenceHashing.bytesOf(key), 0) == filter.mightContain(key));
    }
}
