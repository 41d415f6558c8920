package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rate bounds have significance level 3e-5. */
class WindowedBloomFilterTest {
    private static final long START = 1_700_000_000_000L;
    private static final long MINUTE = 60_000;
    private static final long YEAR = Duration.ofDays(365).toMillis();

    private final AtomicLong clock = new AtomicLong(START);

    private WindowedBloomFilter window(long keys, double rate, long millis) {
        return WindowedBloomFilter.allocate(FilterSpec.ofLongs(keys, rate), Duration.ofMillis(millis), clock::get);
    }

    @Test
    void aKeyLastsTheWindowAndIsGoneAQuarterLater() {
        try (WindowedBloomFilter filter = window(1000, 1e-9, MINUTE)) {
            for (long second = 0; second < 200; second++) {
                clock.set(START + second * 1000);
                assertThat(filter.add(second)).isTrue();
                assertThat(filter.mightContain(Math.max(0, second - 60))).isTrue();
                assertThat(second >= 75 && filter.mightContain(second - 75)).isFalse();
            }
        }
    }

    /** The clock steps back by up to a window, which is too little to rewind the filter. */
    @Property(seed = "6", tries = 150)
    void followsAnExactModel(
            @ForAll long seed,
            @ForAll @IntRange(min = 4, max = 103) int window,
            @ForAll @IntRange(min = 1, max = 60) int planned,
            @ForAll boolean renews) {
        Random random = new Random(seed);
        Map<Long, Long> keptUntil = new HashMap<>();
        Map<Long, Long> goneBy = new HashMap<>();
        long latest = clock.get();
        try (WindowedBloomFilter filter = WindowedBloomFilter.builder(
                        FilterSpec.ofLongs(planned, 1e-12), Duration.ofMillis(window))
                .clock(clock::get)
                .renewOnRepeat(renews)
                .allocate()) {
            for (int step = 0; step < 500; step++) {
                int dice = random.nextInt(100);
                long move = dice == 0 ? YEAR : dice < 50 ? random.nextInt(window / 4 + 1) : 0;
                long now = dice > 96 ? latest - random.nextInt(window) : clock.get() + move;
                clock.set(now);
                latest = Math.max(latest, now);
                long key = random.nextInt(40);
                boolean present = filter.mightContain(key);
                assertThat(Trials.countFound(filter, key, key + 1)).isEqualTo(present ? 1 : 0);
                boolean kept = latest <= keptUntil.getOrDefault(key, 0L);
                if (kept || now >= goneBy.getOrDefault(key, 0L)) {
                    assertThat(present).as("at step %d", step).isEqualTo(kept);
                }
                if (random.nextBoolean()) {
                    boolean won = filter.add(key);
                    // Behind the latest time, a key that had expired by then can go at any moment.
                    if (now == latest || kept) {
                        assertThat(won).isNotEqualTo(present);
                    }
                    if (renews || won) {
                        keptUntil.merge(key, now + window, Math::max);
                        goneBy.put(key, latest + (5L * window + 3) / 4);
                    }
                }
            }
        }
    }

    @Test
    void repeatsThatDoNotRenewCapAFrequencyAndTheSettingIsSaved(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("caps.bloom");
        try (WindowedBloomFilter filter = WindowedBloomFilter.builder(FilterSpec.ofLongs(100, 1e-9), Duration.ofDays(1))
                .renewOnRepeat(false)
                .allocate()) {
            filter.save(file);
        }
        try (WindowedBloomFilter filter = WindowedBloomFilter.load(file, clock::get)) {
            int shown = 0;
            for (int minute = 0; minute < 10 * 24 * 60; minute++) {
                shown += filter.add(1) || filter.add(2) || filter.add(3) ? 1 : 0;
                clock.addAndGet(MINUTE);
            }
            assertThat(filter.renewsOnRepeat()).isFalse();
            assertThat(shown).isEqualTo(30);
        }
    }

    @Test
    void aBatchOfRepeatsThatDoNotRenewChangesNothing() throws IOException {
        try (WindowedBloomFilter filter = WindowedBloomFilter.builder(
                        FilterSpec.ofLongs(1000, 1e-9), Duration.ofMinutes(1))
                .clock(clock::get)
                .renewOnRepeat(false)
                .allocate()) {
            Trials.addRange(filter, 0, 1000);
            byte[] before = bytesOf(filter);
            for (int second = 1; second <= 60; second++) {
                clock.addAndGet(1000);
                assertThat(Trials.addRange(filter, 0, 1000)).isZero();
            }
            assertThat(bytesOf(filter)).isEqualTo(before).hasSize((int) filter.savedSizeInBytes());
            clock.incrementAndGet();
            assertThat(Trials.addRange(filter, 0, 1000)).isEqualTo(1000);
        }
    }

    private static byte[] bytesOf(WindowedBloomFilter filter) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        filter.writeTo(out);
        return out.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-4})
    void aFastWindowKeepsItsRateInTheLeastMemoryThatItAsksFor(double rate) {
        FilterSpec spec = FilterSpec.ofLongs(100_000, rate).fast();
        long planned = WindowedBloomFilter.sizeInBytes(spec);
        try (WindowedBloomFilter filter =
                WindowedBloomFilter.allocate(spec, Duration.ofMinutes(1), clock::get, planned)) {
            for (long tick = 0; tick < 300; tick++) {
                clock.set(START + tick * MINUTE / 100);
                Trials.addRange(filter, tick * 1000, (tick + 1) * 1000);
            }
            assertThat(Trials.countFound(filter, 200_000, 300_000)).isEqualTo(100_000);
            Trials.assertRateAtMost(rate, filter, (long) (300 / rate));
            assertThat(filter.stats().sizeInBytes()).isEqualTo(planned);
            assertThat(filter.stats().overCapacity()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"100000,1e-2,60000", "100000,1e-2,60003", "100000,1e-3,60003", "10000,1e-4,60000"})
    void evenTrafficKeepsTheRateAndTheMemoryBound(int keys, double rate, long millis) {
        try (WindowedBloomFilter filter = window(keys, rate, millis)) {
            for (long tick = 0; tick < 400; tick++) {
                clock.set(START + tick * millis / 100);
                Trials.addRange(filter, tick * keys / 100, (tick + 1) * keys / 100);
                assertThat(filter.sampledStats().overCapacity()).isFalse();
            }
            assertThat(Trials.countFound(filter, 3L * keys, 4L * keys)).isEqualTo(keys);
            Trials.assertRateAtMost(rate, filter, (long) (500 / rate));
            assertThat((double) filter.stats().sizeInBytes())
                    .isLessThanOrEqualTo(2.3 * filter.spec().sizeInBytes());
        }
    }

    @Test
    void repeatingKeysKeepTheRate() {
        try (WindowedBloomFilter filter = window(100_000, 0.01, MINUTE)) {
            for (long quarter = 0; quarter < 12; quarter++) {
                clock.set(START + quarter * MINUTE / 4);
                long news = Trials.addRange(filter, 0, 25_000);
                assertThat(news > 0).isEqualTo(quarter == 0);
                Trials.assertRateAtMost(0.01, filter, 100_000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-4})
    void wholeWindowsInBurstsKeepTheRate(double rate) {
        try (WindowedBloomFilter filter = window(100_000, rate, MINUTE)) {
            for (long burst = 0; burst < 3; burst++) {
                Trials.addRange(filter, burst * 100_000, (burst + 1) * 100_000);
                Trials.assertRateAtMost(rate, filter, (long) (200 / rate));
                assertThat(filter.stats().overCapacity()).isFalse();
                clock.addAndGet(MINUTE);
                assertThat(Trials.countFound(filter, burst * 100_000, (burst + 1) * 100_000))
                        .isEqualTo(100_000);
                clock.incrementAndGet();
            }
            assertThat(filter.stats().setBits()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBurstForgetsNothingEarlyAndItsMemoryGoesBack(boolean trafficGoesOn) throws Exception {
        try (WindowedBloomFilter filter = window(4000, 0.01, MINUTE)) {
            long planned = WindowedBloomFilter.sizeInBytes(filter.spec());
            Trials.addRange(filter, 0, 400_000);
            assertThat(filter.stats().sizeInBytes()).isGreaterThan(50 * planned);
            for (int tick = 1; tick <= 200; tick++) {
                clock.addAndGet(MINUTE / 100);
                Trials.addRange(filter, -40L * tick, -40L * tick + (trafficGoesOn ? 40 : 0));
                if (tick == 100) {
                    assertThat(Trials.countFound(filter, 0, 400_000)).isEqualTo(400_000);
                    assertThat(filter.stats().overCapacity()).isTrue();
                }
            }
            Fixtures.await(() -> filter.sampledStats().sizeInBytes() <= 1.2 * planned);
            assertThat(filter.stats().overCapacity()).isFalse();
        }
    }

    @Test
    void aSavedWindowKeepsAgeing(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("window.bloom");
        try (WindowedBloomFilter filter = window(1000, 1e-9, MINUTE)) {
            filter.save(file);
            try (WindowedBloomFilter empty = WindowedBloomFilter.load(file, clock::get)) {
                assertThat(empty.add(1)).isTrue();
            }
            filter.add(1);
            clock.addAndGet(MINUTE / 2);
            filter.add(2);
            filter.save(file);
        }
        clock.set(START + MINUTE * 5 / 4);
        try (WindowedBloomFilter loaded = WindowedBloomFilter.load(file, clock::get)) {
            assertThat(loaded.window()).isEqualTo(Duration.ofMinutes(1));
            assertThat(loaded.mightContain(1)).isFalse();
            assertThat(loaded.mightContain(2)).isTrue();
            clock.addAndGet(YEAR);
            assertThat(loaded.add(2)).isTrue();
        }
    }

    @Test
    void atItsCeilingItThrowsLosesNothingAndRecovers() {
        FilterSpec spec = FilterSpec.ofLongs(10_000, 0.01);
        long ceiling = 3 * spec.sizeInBytes();
        try (WindowedBloomFilter filter =
                WindowedBloomFilter.allocate(spec, Duration.ofMinutes(1), clock::get, ceiling)) {
            AtomicLong added = new AtomicLong();
            assertThatExceptionOfType(MemoryLimitException.class).isThrownBy(() -> {
                for (; added.get() < 1_000_000; added.incrementAndGet()) {
                    filter.add(added.get());
                }
            });
            assertThat(added.get()).isGreaterThan(10_000);
            assertThat(filter.stats().sizeInBytes()).isLessThanOrEqualTo(ceiling);
            assertThat(Trials.countFound(filter, 0, added.get())).isEqualTo(added.get());
            clock.addAndGet(2 * MINUTE);
            assertThat(Trials.addRange(filter, 0, 10_000)).isGreaterThan(9_800);
        }
    }

    /** Racers keep in step, and one of them moves the clock, so that every few keys straddle a rotation. */
    @Test
    void racersAcrossRotationsHaveOneWinnerAndLoseNothing() throws Exception {
        int keys = 60_000;
        AtomicIntegerArray arrivals = new AtomicIntegerArray(keys);
        AtomicIntegerArray wins = new AtomicIntegerArray(keys);
        try (WindowedBloomFilter filter = window(1000, 1e-12, 8)) {
            long lost = Trials.race(2, id -> {
                long misses = 0;
                for (int key = 0; key < keys; key++) {
                    arrivals.incrementAndGet(key);
                    while (arrivals.get(key) < 2) {
                        Thread.yield();
                    }
                    clock.addAndGet(id);
                    wins.addAndGet(key, filter.add(key) ? 1 : 0);
                    misses += filter.mightContain(Math.max(0, key - 4)) ? 0 : 1;
                }
                return misses;
            });
            assertThat(lost).isZero();
            for (int key = 0; key < keys; key++) {
                assertThat(wins.get(key)).isOne();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 3, Long.MAX_VALUE})
    void anImpossibleWindowIsRefused(long millis) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window(10, 0.01, millis))
                .withMessageStartingWith("window must be");
    }
}
