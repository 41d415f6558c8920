package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.SystemEpochClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A window of a minute whose clock goes wrong. Traffic comes in ticks of a hundredth of the window. */
class WrongTimeTest {
    private static final int KEYS = 20_000;
    private static final int KEYS_A_TICK = KEYS / 100;
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long YEAR = 365 * DAY;
    private static final long MICROSECONDS = 1_800_000_000_000_000L;
    private static final FilterSpec SPEC = FilterSpec.ofLongs(KEYS, 1e-9);
    private static final long PLANNED_BYTES = WindowedBloomFilter.sizeInBytes(SPEC);

    private final AtomicLong clock = new AtomicLong(System.currentTimeMillis());
    private long added;
    private long peakBytes;

    private WindowedBloomFilter window() {
        return WindowedBloomFilter.allocate(SPEC, Duration.ofMinutes(1), clock::get);
    }

    private void run(MembershipFilter filter, int ticks) {
        for (int tick = 0; tick < ticks; tick++) {
            clock.addAndGet(MINUTE / 100);
            assertThat(Trials.addRange(filter, added, added + KEYS_A_TICK)).isEqualTo(KEYS_A_TICK);
            added += KEYS_A_TICK;
            peakBytes = Math.max(peakBytes, filter.sampledStats().sizeInBytes());
        }
    }

    private void assertKeepsTheWindow(MembershipFilter filter) {
        assertThat(Trials.countFound(filter, added - KEYS, added)).isEqualTo(KEYS);
    }

    private void assertForgetsTheRest(MembershipFilter filter) {
        assertThat(Trials.countFound(filter, 0, added - KEYS * 5 / 4 - KEYS_A_TICK))
                .isZero();
    }

    private void addAtWrongTime(MembershipFilter filter, long error) {
        clock.addAndGet(error);
        filter.add(-1);
        clock.addAndGet(-error);
    }

    @ParameterizedTest
    @ValueSource(longs = {8 * HOUR, YEAR, MICROSECONDS, -HOUR, -50 * YEAR})
    void oneWrongTimeLosesNoKeyAndAgeingGoesOn(long error) {
        try (WindowedBloomFilter filter = window()) {
            run(filter, 210);
            addAtWrongTime(filter, error);
            for (int step = 0; step < 30; step++) {
                assertKeepsTheWindow(filter);
                assertForgetsTheRest(filter);
                run(filter, 10);
            }
            assertThat(peakBytes).isLessThanOrEqualTo(PLANNED_BYTES * 8 / 6);
        }
    }

    @Test
    void manyWrongTimesOfEverySizeLoseNoKey() {
        Random random = new Random(53);
        try (WindowedBloomFilter filter = window()) {
            run(filter, 100);
            for (int step = 0; step < 100; step++) {
                addAtWrongTime(filter, (random.nextBoolean() ? 1L : -1L) << random.nextInt(40));
                assertKeepsTheWindow(filter);
                run(filter, 1 + random.nextInt(20));
                assertKeepsTheWindow(filter);
            }
        }
    }

    @Test
    void aPlaceholderDateThatKeepsComingDoesNotStopTheAgeing() {
        try (WindowedBloomFilter filter = window()) {
            for (int step = 0; step < 50; step++) {
                run(filter, 10);
                addAtWrongTime(filter, Instant.parse("9999-12-31T00:00:00Z").toEpochMilli() - clock.get());
            }
            assertKeepsTheWindow(filter);
            assertForgetsTheRest(filter);
            assertThat(peakBytes).isLessThanOrEqualTo(2 * PLANNED_BYTES);
        }
    }

    @Test
    void aSecondSourceThatLagsLosesNeitherSourceAKey() {
        try (WindowedBloomFilter filter = window()) {
            for (long second = 0; second < 300; second++) {
                clock.addAndGet(1000);
                filter.add(second);
                assertThat(filter.mightContain(Math.max(0, second - 60))).isTrue();
                clock.addAndGet(-HOUR);
                Trials.addRange(filter, 1000 + 20 * second, 1020 + 20 * second);
                assertThat(filter.mightContain(1000 + 20 * Math.max(0, second - 60)))
                        .isTrue();
                clock.addAndGet(HOUR);
            }
            assertThat(filter.stats().sizeInBytes()).isLessThanOrEqualTo(PLANNED_BYTES * 7 / 6);
        }
    }

    @Test
    void keysAgeAfterAWrongTimeThoughNoAddFollows() {
        try (WindowedBloomFilter filter = window()) {
            filter.add(1);
            addAtWrongTime(filter, DAY);
            filter.add(2);
            clock.addAndGet(MINUTE);
            assertThat(Trials.countFound(filter, 1, 3)).isEqualTo(2);
            clock.addAndGet(MINUTE / 4);
            assertThat(Trials.countFound(filter, 1, 3)).isZero();
        }
    }

    @Test
    void aSaveAtTheWrongTimeHoldsEveryKey() throws IOException {
        try (WindowedBloomFilter filter = window()) {
            run(filter, 150);
            clock.addAndGet(YEAR);
            filter.add(-1);
            InputStream saved = streamOf(filter);
            clock.addAndGet(-YEAR);
            try (MembershipFilter loaded = WindowedBloomFilter.readFrom(saved, clock::get)) {
                assertKeepsTheWindow(loaded);
            }
        }
    }

    @Test
    void aRealGapInAReplayOfLastYearExpiresEveryKeyAtOnce() {
        clock.addAndGet(-YEAR);
        try (WindowedBloomFilter filter = window()) {
            run(filter, 150);
            clock.addAndGet(8 * HOUR);
            assertThat(Trials.addRange(filter, added - 10, added)).isEqualTo(10);
            assertThat(Trials.countFound(filter, 0, added)).isEqualTo(10);
            run(filter, 150);
            assertKeepsTheWindow(filter);
            assertForgetsTheRest(filter);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ageingResumesAfterAClockThatWasADayAheadIsPutRight(boolean restarts) throws Exception {
        clock.addAndGet(DAY);
        try (WindowedBloomFilter first = window()) {
            run(first, 160);
            clock.addAndGet(-DAY);
            try (WindowedBloomFilter filter =
                    restarts ? WindowedBloomFilter.readFrom(streamOf(first), clock::get) : first) {
                for (int step = 0; step < 30; step++) {
                    run(filter, 10);
                    assertKeepsTheWindow(filter);
                }
                assertForgetsTheRest(filter);
                assertThat(peakBytes).isLessThanOrEqualTo(2 * PLANNED_BYTES);
                Fixtures.await(() -> filter.sampledStats().sizeInBytes() <= PLANNED_BYTES * 7 / 6);
            }
        }
    }

    @Test
    void aShortRunOnTheSystemClockBringsBackTheStampsThatItLoads() throws IOException {
        clock.addAndGet(DAY);
        try (WindowedBloomFilter ahead = window()) {
            ahead.add(1);
            try (MembershipFilter shortRun = Filters.readFrom(streamOf(ahead));
                    MembershipFilter later = WindowedBloomFilter.readFrom(streamOf(shortRun), clock::get)) {
                assertThat(shortRun.mightContain(1)).isTrue();
                assertThat(later.mightContain(1)).isFalse();
            }
        }
    }

    @Test
    void aClockThatIsBehindForLessThanAWindowLosesNoKey() {
        try (WindowedBloomFilter filter = window()) {
            run(filter, 150);
            clock.addAndGet(-YEAR);
            run(filter, 90);
            clock.addAndGet(YEAR - MINUTE * 9 / 10);
            assertThat(Trials.countFound(filter, added - KEYS * 19 / 10, added)).isEqualTo(KEYS * 19 / 10);
        }
    }

    @Test
    void aWindowThatWasNotOnPresentTimeNeedsAClock() throws IOException {
        clock.addAndGet(-YEAR);
        try (WindowedBloomFilter filter = window()) {
            run(filter, 100);
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> Filters.readFrom(streamOf(filter)))
                    .withMessageContaining("pass the clock");
            try (MembershipFilter onItsClock = Filters.readFrom(streamOf(filter), clock::get);
                    MembershipFilter insisted = Filters.readFrom(streamOf(filter), SystemEpochClock.INSTANCE)) {
                assertThat(Trials.addRange(onItsClock, 0, added)).isZero();
                assertThat(Trials.countFound(insisted, 0, added)).isZero();
            }
            clock.addAndGet(YEAR - 30 * DAY);
            filter.add(1);
            Filters.readFrom(streamOf(filter)).close();
        }
    }

    private static InputStream streamOf(MembershipFilter filter) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        filter.writeTo(out);
        return new ByteArrayInputStream(out.toByteArray());
    }
}
