package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import org.agrona.concurrent.CachedEpochClock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * At coarse rates a single lookup reads several generations as one group, and a batch asks each in turn. False positives
 * rule out an exact model there, so the two are held to each other.
 */
class ChainLookupTest {
    private static final int PROBES = 2000;

    /** Trickles leave reused stores partly cleared, bursts clear them, and pauses expire the oldest. */
    @ParameterizedTest
    @ValueSource(ints = {50, 40_000})
    void aWindowAnswersSingleLookupsAsItDoesBatches(int planned) {
        Random random = new Random(6);
        CachedEpochClock clock = new CachedEpochClock();
        try (WindowedBloomFilter filter =
                WindowedBloomFilter.allocate(FilterSpec.ofLongs(planned, 0.01), Duration.ofMillis(100), clock)) {
            long added = 0;
            for (int step = 0; step < 400; step++) {
                long end = added + 1 + (random.nextBoolean() ? 0 : random.nextInt(planned / 8));
                Trials.addRange(filter, added, end);
                added = end;
                clock.advance(random.nextInt(30));
                assertSinglesMatchBatch(filter, random.longs(PROBES, Math.max(0, added - planned), added));
            }
        }
    }

    /** The smallest generations have other masks than the rest, and the very smallest stay outside the group. */
    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aGrowingFilterAnswersSingleLookupsAsItDoesBatches(int planned) {
        Random random = new Random(7);
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(FilterSpec.ofLongs(planned, 0.01))) {
            for (long added = 0, end = 1; added < 200_000; added = end, end += 1 + end / 200) {
                Trials.addRange(filter, added, end);
                assertSinglesMatchBatch(filter, random.longs(PROBES, 0, 2 * end));
            }
        }
    }

    private static void assertSinglesMatchBatch(MembershipQuery filter, LongStream probes) {
        long[] keys = probes.toArray();
        boolean[] inBatch = new boolean[keys.length];
        boolean[] singly = new boolean[keys.length];
        filter.mightContainAll(keys, 0, keys.length, inBatch);
        for (int i = 0; i < keys.length; i++) {
            singly[i] = filter.mightContain(keys[i]);
        }
        assertThat(singly).isEqualTo(inBatch);
    }
}
