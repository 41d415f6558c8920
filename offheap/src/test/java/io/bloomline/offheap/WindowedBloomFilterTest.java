package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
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

    /** The model's time is the latest reading at which an add was made. */
    @Property(seed = "6", tries = 150)
    void followsAnExactModel(
            @ForAll long seed,
            @ForAll @IntRange(min = 4, max = 103) int window,
            @ForAll @IntRange(min = 1, max = 60) int planned) {
        Random random = new Random(seed);
        Map<Long, Long> latestAdds = new HashMap<>();
        long latest = Long.MIN_VALUE;
        try (WindowedBloomFilter filter = window(planned, 1e-12, window)) {
            for (int step = 0; step < 500; step++) {
                int dice = random.nextInt(100);
                clock.addAndGet(
                        dice == 0
                                ? YEAR
                                : dice < 4
                                        ? -random.nextInt(2 * window)
                                        : dice < 50 ? random.nextInt(window / 4 + 1) : 0);
                long now = Math.max(latest, clock.get());
                long key = random.nextInt(40);
                long age = now - latestAdds.getOrDefault(key, now - YEAR);
                boolean present = filter.mightContain(key);
                assertThat(Trials.countFound(filter, key, key + 1)).isEqualTo(present ? 1 : 0);
                if (age <= window || age >= 1.25 * window) {
                    assertThat(present).as("at age %d", age).isEqualTo(age <= window);
                }
                if (random.nextBoolean()) {
                    assertThat(filter.add(key)).isNotEqualTo(present);
                    latestAdds.put(key, now);
                    latest = now;
                }
            }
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

    @Test
    void anOverloadForgetsNothingEarlyAndItsMemoryIsReused() {
        try (WindowedBloomFilter filter = window(1000, 0.01, MINUTE)) {
            long[] held = new long[12];
            for (int burst = 0; burst < held.length; burst++) {
                long first = burst * 50_000L;
                Trials.addRange(filter, first, first + 50_000);
                clock.addAndGet(MINUTE);
                assertThat(Trials.countFound(filter, first, first + 50_000)).isEqualTo(50_000);
                assertThat(filter.stats().overCapacity()).isTrue();
                held[burst] = filter.stats().sizeInBytes();
                clock.addAndGet(MINUTE);
            }
            assertThat(held[11]).isEqualTo(held[5]);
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
