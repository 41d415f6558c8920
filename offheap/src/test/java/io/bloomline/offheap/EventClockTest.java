package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventClockTest {
    private static final long START = 1_700_000_000_000L;
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final EventClock clock = new EventClock(Duration.ofSeconds(5));

    @Test
    void itTellsTheLatestOfTimestampsOutOfOrderFromSeveralThreads() throws Exception {
        clock.observe(START);
        long stepsBack = Trials.race(3, id -> {
            Random random = new Random(id);
            long back = 0;
            for (int event = 0; event <= 100_000; event++) {
                long before = clock.time();
                clock.observe(START + event / 100 - random.nextInt(50));
                back += clock.time() < before ? 1 : 0;
            }
            clock.observe(START + 1000 + id);
            return back;
        });
        assertThat(stepsBack).isZero();
        assertThat(clock.time()).isEqualTo(START + 1002);
    }

    @ParameterizedTest
    @ValueSource(longs = {START + 60_000, START * 1000, Long.MAX_VALUE, START / 1000, 0, Long.MIN_VALUE})
    void itDoesNotFollowWildTimestamps(long wild) {
        for (int event = 0; event < 10; event++) {
            assertThat(clock.observe(START + event)).isTrue();
            assertThat(clock.observe(wild)).isFalse();
            assertThat(clock.observe(wild)).isFalse();
            assertThat(clock.time()).isEqualTo(START + event);
        }
    }

    @Test
    void itRecoversFromAWrongFirstTimestampAndIgnoresASourceThatLags() {
        clock.observe(START + DAY);
        for (int event = 0; event < 1000; event++) {
            clock.observe(START + event);
        }
        assertThat(clock.time()).isEqualTo(START + 999);
        for (int event = 0; event < 900; event++) {
            assertThat(clock.observe(START - DAY + event)).isFalse();
        }
        assertThat(clock.time()).isEqualTo(START + 999);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWindowKeepsTheKeysThatCameWhileARealGapWasDoubted(boolean renews) {
        try (WindowedBloomFilter filter = WindowedBloomFilter.builder(
                        FilterSpec.ofLongs(100, 1e-9), Duration.ofMinutes(1))
                .clock(clock)
                .renewOnRepeat(renews)
                .allocate()) {
            clock.observe(START);
            filter.add(0);
            for (long key = 1; key <= 5; key++) {
                assertThat(clock.observe(START + DAY + key)).isEqualTo(key >= 3);
                assertThat(Trials.countFound(filter, 1, key)).isEqualTo(key - 1);
                assertThat(Trials.addRange(filter, key, key + 1)).isOne();
            }
            assertThat(clock.time()).isEqualTo(START + DAY + 5);
            assertThat(filter.mightContain(0)).isFalse();
            assertThat(Trials.addRange(filter, 1, 6)).isZero();
        }
    }

    @Test
    void anImpossibleStepIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new EventClock(Duration.ZERO))
                .withMessageStartingWith("maxStep");
    }
}
