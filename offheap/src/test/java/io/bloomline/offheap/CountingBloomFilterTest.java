package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class CountingBloomFilterTest {
    private static final FilterSpec ROOMY = FilterSpec.ofLongs(1000, 1e-9);

    /** A positive step adds that key, and a negative one removes it if the model holds it. */
    @Property(seed = "4", tries = 200)
    void followsAMultiset(@ForAll @Size(max = 100) List<@IntRange(min = -20, max = 20) Integer> steps) {
        int[] counts = new int[21];
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            for (int step : steps) {
                int key = Math.abs(step);
                if (step >= 0 && counts[key] < 7) {
                    assertThat(filter.add(key)).isEqualTo(counts[key]++ == 0);
                } else if (step < 0) {
                    assertThat(filter.remove(key)).isEqualTo(counts[key] > 0);
                    counts[key] = Math.max(0, counts[key] - 1);
                }
                for (int each = 0; each < counts.length; each++) {
                    assertThat(filter.mightContain(each)).isEqualTo(counts[each] > 0);
                }
            }
        }
    }

    @Test
    void aSaturatedCounterStaysAndSpillsNowhere() {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            for (int i = 0; i < 40; i++) {
                filter.add(1);
            }
            for (int i = 0; i < 100; i++) {
                assertThat(filter.remove(1)).isTrue();
            }
            assertThat(filter.stats().setBits()).isEqualTo(ROOMY.hashes());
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
    void everyKeyFormRemoves() {
        byte[] key = "sixteen bytes ok".getBytes(StandardCharsets.UTF_8);
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofBytes(100, 1e-6))) {
            for (int i = 0; i < 6; i++) {
                filter.add(key);
            }
            ByteBuffer buffer = ByteBuffer.wrap(key);
            assertThat(List.of(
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

    @Test
    void takesFourTimesThePlainMemoryAndNoClassicSpec() {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            assertThat(filter.stats().sizeInBytes()).isEqualTo(4 * ROOMY.sizeInBytes());
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CountingBloomFilter.allocate(FilterSpec.classic(KeyType.LONG, 64, 1)))
                .withMessageContaining("classic");
    }
}
