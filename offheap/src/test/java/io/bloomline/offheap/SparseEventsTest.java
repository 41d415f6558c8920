package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A window of ten minutes on an {@link EventClock} that is left in doubt for long, or with no add to follow. */
class SparseEventsTest {
    private static final long START = 1_700_000_000_000L;
    private static final long MINUTE = 60_000;
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final EventClock clock = new EventClock(Duration.ofSeconds(30));
    private final WindowedBloomFilter.Builder builder = WindowedBloomFilter.builder(
                    FilterSpec.ofLongs(1000, 1e-9), Duration.ofMinutes(10))
            .clock(clock);

    @Test
    void eventsFurtherApartThanTheStepKeepTheirWindowAndThenExpire() {
        try (WindowedBloomFilter filter = builder.allocate()) {
            for (long minute = 0; minute < 200; minute++) {
                clock.observe(START + minute * MINUTE);
                filter.add(minute);
                long oldest = Math.max(0, minute - 10);
                assertThat(Trials.countFound(filter, oldest, minute + 1)).isEqualTo(minute + 1 - oldest);
                assertThat(Trials.countFound(filter, 0, minute - 20)).isZero();
            }
        }
    }

    @Test
    void lookupsGoOnAgeingAfterAWildTimestampThoughNoAddFollows() {
        try (WindowedBloomFilter filter = builder.allocate()) {
            clock.observe(START);
            clock.observe(START * 1000);
            filter.add(1);
            runFor(START, 10);
            assertThat(filter.mightContain(1)).isTrue();
            runFor(START + 10 * MINUTE, 3);
            assertThat(filter.mightContain(1)).isFalse();
            assertThat(filter.add(1)).isTrue();
        }
    }

    @Test
    void aLeapCarriesTheKeysOfEveryWindowThatIsStillOpenAndUncleared() {
        try (WindowedBloomFilter kept = builder.allocate();
                WindowedBloomFilter cleared = builder.allocate()) {
            clock.observe(START);
            clock.observe(START + DAY);
            try (WindowedBloomFilter closed = builder.allocate()) {
                closed.add(1);
            }
            cleared.add(1);
            kept.add(1);
            cleared.clear();
            runFor(START + DAY, 10);
            assertThat(kept.mightContain(1)).isTrue();
            assertThat(cleared.stats().estimatedKeys()).isZero();
            runFor(START + DAY + 10 * MINUTE, 3);
            assertThat(kept.mightContain(1)).isFalse();
        }
    }

    @Test
    void aKeyJustBeyondTheStepFollowsTheTimestampThatIsBelievedNext() {
        try (WindowedBloomFilter filter = builder.allocate()) {
            clock.observe(START);
            clock.observe(START + 30_001);
            filter.add(1);
            runFor(START + 30_000, 10);
            assertThat(filter.mightContain(1)).isTrue();
        }
    }

    private void runFor(long from, int minutes) {
        for (long time = from; time <= from + minutes * MINUTE; time += 1000) {
            clock.observe(time);
        }
    }
}
