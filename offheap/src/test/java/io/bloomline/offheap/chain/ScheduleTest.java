package io.bloomline.offheap.chain;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The chains' memory and rate through the planner, at sizes that no test could fill. */
class ScheduleTest {
    static Stream<FilterSpec> specs() {
        return Stream.of(1_000L, 10_000L, 100_000L, 10_000_000L)
                .flatMap(keys -> Stream.of(1e-2, 7e-3, 5e-3, 3e-3, 2e-3, 1e-3, 5e-4, 1e-4, 1e-5, 1e-6, 1e-9)
                        .map(rate -> FilterSpec.ofLongs(keys, rate)));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void aWindowStaysWithinItsMemoryBound(FilterSpec spec) {
        WindowSchedule schedule = new WindowSchedule(spec, 1000, true);
        assertThat((double) schedule.plannedBytes()).isLessThanOrEqualTo(2.3 * spec.sizeInBytes());
        assertThat((double) new WindowSchedule(spec.fast(), 1000, true).plannedBytes())
                .isLessThanOrEqualTo(2.7 * spec.fast().sizeInBytes());
    }

    /** Averaged both over the keys added and over the logarithm of the growth. */
    @ParameterizedTest
    @MethodSource("specs")
    void growthAveragesUnderThreeTimesThePlainMemory(FilterSpec spec) {
        GrowthSchedule schedule = new GrowthSchedule(spec);
        double plainBytesPerKey = (double) spec.sizeInBytes() / spec.expectedKeys();
        int generations = 0;
        long capacity = 0;
        long bytes = 0;
        double byKeys = 0;
        double byLogarithm = 0;
        for (int step = 0; step < 1000; step++) {
            double growth = Math.pow(1000, step / 999.0);
            while (capacity < growth * spec.expectedKeys()) {
                GenerationPlan plan = schedule.after(generations++, capacity, 0);
                capacity += plan.capacity();
                bytes += plan.sizeInBytes();
            }
            double ratio = bytes / (plainBytesPerKey * growth * spec.expectedKeys());
            byLogarithm += ratio / 1000;
            byKeys += ratio * growth * Math.log(1000) / 999 / 999;
        }
        assertThat(Math.max(byKeys, byLogarithm)).isLessThanOrEqualTo(3);
    }

    @Test
    void byteKeysAtOneInABillionGrowToTenBillionAndThenStop() {
        FilterSpec spec = FilterSpec.ofBytes(1000, 1e-9);
        GrowthSchedule schedule = new GrowthSchedule(spec);
        int generations = 0;
        long keys = 0;
        double rate = 0;
        while (keys < 11_000_000_000L) {
            GenerationPlan plan = schedule.after(generations++, keys, 0);
            keys += plan.capacity();
            rate += plan.layout().rateAt(plan.capacity());
        }
        assertThat(rate + spec.hash().collisionRate(keys)).isLessThanOrEqualTo(1e-9);
        assertThat(schedule.after(generations, keys, 0)).isNull();
    }

    @Test
    void aFastSpecGrowsAThousandfoldInFiveGenerationsAndKeepsItsRateForEver() {
        GrowthSchedule schedule =
                new GrowthSchedule(FilterSpec.ofLongs(10_000, 0.01).fast());
        long keys = 0;
        double rate = 0;
        for (int generations = 0; keys < 5_000_000_000L; generations++) {
            GenerationPlan plan = schedule.after(generations, keys, 0);
            keys += plan.capacity();
            rate += plan.layout().rateAt(plan.capacity());
            assertThat(keys >= 10_000_000).isEqualTo(generations >= 4);
        }
        assertThat(rate).isLessThanOrEqualTo(0.01);
    }
}
