package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyBatch;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rate asked for is the rate measured. Keys and seeds are fixed; each bound has significance level 3e-5. */
class RateTest {
    private static final int KEYS = 100_000;

    private static List<FilterSpec> bothLayouts(FilterSpec spec) {
        return List.of(spec, spec.fast());
    }

    private static Stream<FilterSpec> atRates(long keys, double... rates) {
        return Arrays.stream(rates).boxed().flatMap(rate -> bothLayouts(FilterSpec.ofLongs(keys, rate)).stream());
    }

    static Stream<FilterSpec> fullFilters() {
        return Stream.concat(
                atRates(KEYS, 0.5, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5),
                Stream.of(FilterSpec.ofLongs(KEYS, 1e-3).compact()));
    }

    static Stream<FilterSpec> largeFilters() {
        return atRates(2_000_000, 1e-2, 1e-3);
    }

    /** Ten hits are expected at most, and over 30 have a chance of 1e-7. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10, 100})
    void tinyFiltersHaveNoCorrelatedProbes(int keys) {
        for (FilterSpec spec : bothLayouts(FilterSpec.ofLongs(keys, 1e-7))) {
            assertThat(Trials.hitsOverSeeds(spec, 1000, BloomFilter::allocate)).isLessThanOrEqualTo(30);
        }
    }

    /** The lower bound shows that no memory is wasted, and that the probe can fail. */
    @ParameterizedTest
    @MethodSource("fullFilters")
    void aFullFilterMeetsItsRate(FilterSpec spec) {
        double rate = spec.falsePositiveRate();
        long probes = (long) (200 / rate);
        long hits = 0;
        for (int seed = 0; seed < 5; seed++) {
            try (BloomFilter filter = BloomFilter.allocate(spec.withSeed(seed))) {
                Trials.addRange(filter, 0, KEYS);
                hits += Trials.countFound(filter, Trials.ABSENT, Trials.ABSENT + probes);
            }
        }
        Trials.assertRateAtMost(rate, hits, 5 * probes);
        assertThat(hits).isGreaterThan(850);
    }

    /** A close look at the model: 2% is four standard errors of 40,000 hits, and this filter's own luck is 0.3%. */
    @ParameterizedTest
    @MethodSource("largeFilters")
    void theModelPredictsTheRate(FilterSpec spec) {
        double rate = spec.falsePositiveRate();
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            Trials.addRange(filter, 0, 2_000_000);
            assertThat(Trials.measuredRate(filter, (long) (40_000 / rate))).isCloseTo(rate, withinPercentage(2.5));
        }
    }

    static Stream<Named<LongUnaryOperator>> patterns() {
        return Stream.of(
                Named.of("counters", i -> i),
                Named.of("multiples of 2^20", i -> i << 20),
                Named.of("multiples of 2^32", i -> i << 32),
                Named.of("multiples of 2^42", i -> i << 42),
                Named.of("timestamps", i -> 1_700_000_000_000_000_000L + i * 1_000_000),
                Named.of("doubles", i -> Double.doubleToLongBits((double) i)));
    }

    /** Probes continue the pattern. Sampling and the filter's own luck come to 2.5%, so 10% is four standard errors. */
    @ParameterizedTest
    @MethodSource("patterns")
    void patternedKeysBehaveAsRandomOnes(LongUnaryOperator pattern) {
        for (FilterSpec spec : atRates(KEYS, 1e-2, 1e-3).toList()) {
            double rate = spec.falsePositiveRate();
            try (BloomFilter filter = BloomFilter.allocate(spec)) {
                for (long i = 0; i < KEYS; i++) {
                    filter.add(pattern.applyAsLong(i));
                }
                int probes = 4_000_000;
                long hits = 0;
                for (long i = KEYS; i < KEYS + probes; i++) {
                    hits += filter.mightContain(pattern.applyAsLong(i)) ? 1 : 0;
                }
                assertThat((double) hits / probes).isCloseTo(rate, withinPercentage(10));
            }
        }
    }

    /** 6% is over four standard errors. */
    @ParameterizedTest
    @CsvSource({"XXH_64,false", "CITY_64,false", "RAPID_64,false", "RAPID_64,true"})
    void patternedTextBehavesAsRandomText(HashAlgorithm hash, boolean fast) {
        FilterSpec spec = FilterSpec.ofBytes(KEYS, 0.01).withHash(hash);
        try (BloomFilter filter = BloomFilter.allocate(fast ? spec.fast() : spec)) {
            KeyBatch batch = filter.newBatch(1000);
            boolean[] found = new boolean[1000];
            long hits = 0;
            for (int i = 0; i < 1_000_000; i++) {
                if (batch.add("user-" + String.valueOf(1_000_000 + i).substring(1))
                        .isFull()) {
                    hits += i < KEYS ? 0 : filter.mightContainAll(batch, found);
                    if (i < KEYS) {
                        filter.addAll(batch, null);
                    }
                    batch.clear();
                }
            }
            assertThat(hits / 900_000.0).isCloseTo(0.01, withinPercentage(6));
        }
    }

    /** An add can lose only if other keys supply its commit word's bits in mid-call. A one-bit commit loses hundreds. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void racingAddsOfDistinctKeysSeldomLose(boolean fast) throws Exception {
        FilterSpec spec = bothLayouts(FilterSpec.ofLongs(40_000, 1e-9)).get(fast ? 1 : 0);
        long wins = 0;
        for (int round = 0; round < 500; round++) {
            try (BloomFilter filter = BloomFilter.allocate(spec.withSeed(round))) {
                wins += Trials.race(4, id -> Trials.addRange(filter, id * 10_000L, (id + 1) * 10_000L));
            }
        }
        assertThat(20_000_000 - wins).isLessThanOrEqualTo(50);
    }

    /** The cheaper commit of a one-line layout must not show beside the false positives that adds meet anyway. */
    @Test
    void racingAddsAtAHighRateLoseNoMoreThanLoneOnes() throws Exception {
        FilterSpec spec = FilterSpec.ofLongs(40_000, 1e-3);
        long racedLosses = 0;
        long loneLosses = 0;
        for (int round = 0; round < 500; round++) {
            try (BloomFilter raced = BloomFilter.allocate(spec.withSeed(round));
                    BloomFilter lone = BloomFilter.allocate(spec.withSeed(round))) {
                racedLosses += 40_000 - Trials.race(4, id -> Trials.addRange(raced, id * 10_000L, (id + 1) * 10_000L));
                loneLosses += 40_000 - Trials.addRange(lone, 0, 40_000);
            }
        }
        // Each count is near 3,300, so 15% is six standard errors of their difference.
        assertThat(racedLosses).isCloseTo(loneLosses, withinPercentage(15));
    }
}
