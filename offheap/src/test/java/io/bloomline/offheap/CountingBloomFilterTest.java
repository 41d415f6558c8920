package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.KeyType;
import io.bloomline.layout.CounterLayout;
import io.bloomline.spec.Specs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountingBloomFilterTest {
    private static final FilterSpec ROOMY = FilterSpec.ofLongs(1000, 1e-9);

    /** A step adds its key, or removes it if negative, six times over, so that counts pass 15 in both directions. */
    @Property(seed = "4", tries = 200)
    void followsAMultiset(@ForAll @Size(max = 100) List<@IntRange(min = -6, max = 8) Integer> steps) {
        int[] counts = new int[9];
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            for (int i = 0; i < 6 * steps.size(); i++) {
                int key = Math.abs(steps.get(i / 6));
                if (steps.get(i / 6) >= 0) {
                    assertThat(filter.add(key)).isEqualTo(counts[key]++ == 0);
                } else {
                    assertThat(filter.remove(key)).isEqualTo(counts[key] > 0);
                    counts[key] = Math.max(0, counts[key] - 1);
                }
                for (int each = 0; each < counts.length; each++) {
                    assertThat(filter.mightContain(each)).isEqualTo(counts[each] > 0);
                    assertThat(filter.countAtMost(each)).isEqualTo(counts[each]);
                }
            }
        }
    }

    /** 200 of the 20,000 bounds are expected to be too high, and over 300 have a chance below 1e-9. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBoundIsNeverTooLowAndSeldomTooHigh(boolean fast) {
        FilterSpec spec = FilterSpec.ofLongs(20_000, 0.01);
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(fast ? spec.fast() : spec)) {
            for (int round = 0; round < 20; round++) {
                Trials.addRange(filter, 1000 * round, 20_000);
            }
            IntUnaryOperator excess = key -> filter.countAtMost(key) - (key / 1000 + 1);
            assertThat(IntStream.range(0, 20_000).map(excess).filter(each -> each != 0))
                    .hasSizeBetween(1, 300)
                    .allMatch(each -> each > 0);
        }
    }

    @Test
    void removingAnAbsentKeyChangesNothing() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(1000, 0.01))) {
            Trials.addRange(filter, 0, 1000);
            ByteArrayOutputStream before = new ByteArrayOutputStream();
            filter.writeTo(before);
            for (long key = 1000; key < 5000; key++) {
                assertThat(!filter.mightContain(key) && filter.remove(key)).isFalse();
            }
            ByteArrayOutputStream after = new ByteArrayOutputStream();
            filter.writeTo(after);
            assertThat(after.toByteArray()).isEqualTo(before.toByteArray());
        }
    }

    @Test
    void everyKeyFormCountsAndRemoves() {
        byte[] key = "sixteen bytes ok".getBytes(StandardCharsets.UTF_8);
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofBytes(100, 1e-6))) {
            for (int i = 0; i < 7; i++) {
                filter.add(key);
            }
            ByteBuffer buffer = ByteBuffer.wrap(key);
            Key field = filter.newKey().put(key);
            assertThat(List.of(
                            filter.countAtMost(field),
                            filter.countAtMost("sixteen bytes ok"),
                            filter.countAtMost(key),
                            filter.countAtMost(key, 0, 16),
                            filter.countAtMost(buffer),
                            filter.countAtMost(new UnsafeBuffer(key), 0, 16),
                            filter.countAtMost(buffer.getLong(0), buffer.getLong(8))))
                    .containsOnly(7);
            assertThat(List.of(
                            filter.remove(field),
                            filter.remove("sixteen bytes ok"),
                            filter.remove(key),
                            filter.remove(key, 0, 16),
                            filter.remove(buffer),
                            filter.remove(new UnsafeBuffer(key), 0, 16),
                            filter.remove(buffer.getLong(0), buffer.getLong(8))))
                    .containsOnly(true);
            assertThat(filter.stats().setBits()).isZero();
        }
    }

    @Test
    void balancedChurnHidesNoOtherKey() throws Exception {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(100, 0.01))) {
            Trials.addRange(filter, 0, 50);
            long setBefore = filter.stats().setBits();
            long wrong = Trials.race(4, id -> {
                long mistakes = 0;
                for (long i = 0; i < 200_000; i++) {
                    long key = (id + 1) * Trials.ABSENT + i;
                    filter.add(key);
                    mistakes += filter.remove(key) && filter.mightContain(i % 50) ? 0 : 1;
                }
                return mistakes;
            });
            assertThat(wrong).isZero();
            assertThat(filter.stats().setBits()).isEqualTo(setBefore);
        }
    }

    @Property(seed = "5", tries = 300)
    void takesAtMostFiveTimesThePlainMemory(
            @ForAll @IntRange(max = 110) int keyTenths,
            @ForAll @IntRange(min = 20, max = 170) int rateTenths,
            @ForAll boolean compact) {
        FilterSpec roomy = FilterSpec.ofLongs((long) Math.pow(10, keyTenths / 10.0), Math.pow(10, -rateTenths / 10.0));
        FilterSpec spec = compact ? roomy.compact() : roomy;
        CounterLayout counters = Specs.counters(spec);
        assertThat(counters.sizeInBytes()).isLessThanOrEqualTo(5 * spec.sizeInBytes());
        assertThat(counters.rateAt(spec.expectedKeys())).isLessThanOrEqualTo(spec.falsePositiveRate());
    }

    /** 2% is four standard errors of 40,000 hits, and the filter's own luck is about 0.3%. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-1, 1e-2, 1e-3})
    void aFullFilterHasItsRateAndSaysSo(double rate) {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(1_000_000, rate))) {
            Trials.addRange(filter, 0, 1_000_000);
            assertThat(Trials.measuredRate(filter, (long) (40_000 / rate))).isCloseTo(rate, withinPercentage(2.5));
            assertThat(filter.stats().falsePositiveRate()).isCloseTo(rate, withinPercentage(1.5));
            assertThat(filter.stats().estimatedKeys()).isCloseTo(1_000_000L, withinPercentage(1));
            assertThat(filter.stats().sizeInBytes())
                    .isLessThanOrEqualTo(5 * filter.spec().sizeInBytes());
        }
    }

    /** Three hits are expected at most, and over 15 have a chance of 1e-7. */
    @ParameterizedTest
    @ValueSource(ints = {2, 10, 100})
    void tinyFiltersHaveNoCorrelatedProbes(int keys) {
        long hits = Trials.hitsOverSeeds(FilterSpec.ofLongs(keys, 1e-7), 300, CountingBloomFilter::allocate);
        assertThat(hits).isLessThanOrEqualTo(15);
    }

    @Test
    void takesNoClassicSpec() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CountingBloomFilter.allocate(FilterSpec.classic(KeyType.LONG, 64, 1)))
                .withMessageContaining("classic");
    }
}
