package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agrona.concurrent.CachedEpochClock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A single lookup reads several generations as one group, and a batch asks each in turn. False positives
 * rule out an exact model, so the two are held to each other.
 */
class ChainLookupTest {
    private static final int PROBES = 1000;

    static Stream<FilterSpec> windowSpecs() {
        return specsFor(50, 40_000);
    }

    static Stream<FilterSpec> growingSpecs() {
        return specsFor(1, 100);
    }

    /** Both layouts, with one slice and with several. */
    private static Stream<FilterSpec> specsFor(int few, int many) {
        return Stream.of(FilterSpec.ofLongs(few, 0.01), FilterSpec.ofLongs(many, 0.01), FilterSpec.ofLongs(many, 1e-6))
                .flatMap(spec -> Stream.of(spec, spec.fast()));
    }

    /** Trickles, bursts and pauses vary the number of live generations. */
    @ParameterizedTest
    @MethodSource("windowSpecs")
    void aWindowAnswersSingleLookupsAsItDoesBatches(FilterSpec spec) {
        int planned = (int) spec.expectedKeys();
        Random random = new Random(6);
        CachedEpochClock clock = new CachedEpochClock();
        try (WindowedBloomFilter filter = WindowedBloomFilter.allocate(spec, Duration.ofMillis(100), clock)) {
            long added = 0;
            for (int step = 0; step < 150; step++) {
                long end = added + 1 + (random.nextBoolean() ? 0 : random.nextInt(planned / 8));
                Trials.addRange(filter, added, end);
                added = end;
                clock.advance(random.nextInt(30));
                assertSinglesMatchBatch(filter, random.longs(PROBES, Math.max(0, added - planned), added));
            }
        }
    }

    /** The smallest generations have other masks than the rest. */
    @ParameterizedTest
    @MethodSource("growingSpecs")
    void aGrowingFilterAnswersSingleLookupsAsItDoesBatches(FilterSpec spec) {
        Random random = new Random(7);
        try (GrowingBloomFilter filter = GrowingBloomFilter.allocate(spec)) {
            for (long added = 0, end = 1; added < 200_000; added = end, end += 1 + end / 20) {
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
