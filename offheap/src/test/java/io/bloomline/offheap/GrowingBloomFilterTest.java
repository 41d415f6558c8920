package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowingBloomFilterTest {
    @Property(seed = "5", tries = 30)
    void followsASet(@ForAll @Size(max = 400) List<@LongRange(max = 300) Long> keys) {
        Set<Long> model = new HashSet<>();
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(FilterSpec.ofLongs(1, 1e-12))) {
            for (long key : keys) {
                assertThat(filter.add(key)).isEqualTo(model.add(key));
            }
            assertThat(Trials.countFound(filter, 0, 1000)).isEqualTo(model.size());
        }
    }

    /** Significance level 3e-5. */
    @ParameterizedTest
    @CsvSource({"1000,1e-2,false", "1000,1e-4,false", "1,1e-2,false", "1000,1e-2,true", "1000,1e-4,true"})
    void keepsItsRateThroughAThousandfoldGrowth(long start, double rate, boolean fast) {
        FilterSpec spec = FilterSpec.ofLongs(start, rate);
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(fast ? spec.fast() : spec)) {
            Trials.addRange(filter, 0, 1000 * start);
            assertThat(Trials.countFound(filter, 0, 1000 * start)).isEqualTo(1000 * start);
            Trials.assertRateAtMost(rate, filter, (long) (300 / rate));
            assertThat(filter.stats().falsePositiveRate()).isLessThan(rate);
            assertThat(filter.stats().overCapacity()).isFalse();
        }
    }

    @Test
    void itsMemoryIsKnownBeforehandAndClearingGivesItBack() throws Exception {
        FilterSpec spec = FilterSpec.ofLongs(20_000, 0.01);
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(spec)) {
            for (long keys : new long[] {0, 8_000, 15_000, 30_000, 125_000}) {
                Trials.addRange(filter, 0, keys);
                Fixtures.await(() -> filter.stats().sizeInBytes() == GrowingBloomFilter.sizeInBytes(spec, keys));
            }
            filter.clear();
            assertThat(filter.stats().sizeInBytes()).isEqualTo(GrowingBloomFilter.sizeInBytes(spec, 0));
            assertThat(Trials.countFound(filter, 0, 125_000)).isZero();
            Trials.addRange(filter, 0, 125_000);
            assertThat(Trials.countFound(filter, 0, 125_000)).isEqualTo(125_000);
        }
    }

    @Test
    void atItsCeilingItThrowsAndLosesNothing(@TempDir Path folder) throws IOException {
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(FilterSpec.ofLongs(1000, 0.01), 100_000)) {
            AtomicLong added = new AtomicLong();
            assertThatExceptionOfType(MemoryLimitException.class)
                    .isThrownBy(() -> {
                        for (; added.get() < 1_000_000; added.incrementAndGet()) {
                            filter.add(added.get());
                        }
                    })
                    .withMessageContaining("ceiling of 97.7 KiB");
            assertThat(filter.stats().sizeInBytes()).isBetween(85_000L, 100_000L);
            assertThat(filter.stats().overCapacity()).isFalse();
            assertThat(filter.mightContain(added.get())).isFalse();
            assertThat(Trials.countFound(filter, 0, added.get())).isEqualTo(added.get());
            assertThat(Trials.addRange(filter, 0, added.get())).isZero();

            filter.save(folder.resolve("full.bloom"));
            try (GrowingBloomFilter loaded = GrowingBloomFilter.load(folder.resolve("full.bloom"))) {
                assertThatExceptionOfType(MemoryLimitException.class)
                        .isThrownBy(() -> Trials.addRange(loaded, 0, 1_000_000));
            }
        }
    }

    @Test
    void impossibleRequestsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GrowingBloomFilter.allocate(FilterSpec.ofLongs(1000, 0.01), 100))
                .withMessageContaining("maxBytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GrowingBloomFilter.allocate(FilterSpec.classic(KeyType.LONG, 64, 1)))
                .withMessageContaining("classic");
    }
}
