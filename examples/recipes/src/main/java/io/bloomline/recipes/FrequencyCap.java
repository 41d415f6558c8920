package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.time.Duration;
import org.agrona.concurrent.CachedEpochClock;
import org.agrona.concurrent.EpochClock;

/** Allows at most three impressions in any 24 hours for each user and campaign. */
public final class FrequencyCap implements AutoCloseable {
    // snippet start
    private static final int IMPRESSIONS_A_DAY = 3;
    private final MembershipFilter shown;

    FrequencyCap(long impressionsPerDay, EpochClock clock) {
        shown = WindowedBloomFilter.builder(FilterSpec.ofBytes(impressionsPerDay, 1e-4), Duration.ofDays(1))
                .clock(clock)
                .renewOnRepeat(false) // a refused impression must not start the day again
                .allocate();
    }

    /** Each thread keeps one of these. */
    Key newKey() {
        return shown.newKey();
    }

    /** Takes the first of the pair's three slots that is free. Racing threads never get the same one. */
    boolean tryShow(Key key, long userId, String campaign) {
        for (int slot = 0; slot < IMPRESSIONS_A_DAY; slot++) {
            if (shown.add(key.clear().put(userId).put(campaign).put(slot))) {
                return true;
            }
        }
        return false;
    }
    // snippet end

    @Override
    public void close() {
        shown.close();
    }

    public static void main(String[] args) {
        CachedEpochClock clock = new CachedEpochClock();
        try (FrequencyCap cap = new FrequencyCap(100_000, clock)) {
            Key key = cap.newKey();
            int impressions = 0;
            for (int minute = 0; minute < 10 * 24 * 60; minute++) {
                impressions += cap.tryShow(key, 42, "spring-sale") ? 1 : 0;
                clock.advance(60_000);
            }
            System.out.println("a request each minute for 10 days: " + impressions + " impressions");
        }
    }
}
