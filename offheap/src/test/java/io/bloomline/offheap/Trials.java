package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Filling, probing and racing, for the tests. Keys are counters from 0, and absent keys counters from 2^40. */
final class Trials {
    static final long ABSENT = 1L << 40;

    /** One-sided significance level 3e-5. */
    private static final double STANDARD_ERRORS = 4;

    private Trials() {}

    /** Adds the keys from {@code first} to before {@code end}, and counts the new ones. */
    static long addRange(MembershipFilter filter, long first, long end) {
        return overRange(first, end, (keys, count) -> filter.addAll(keys, 0, count, null));
    }

    static long countFound(MembershipQuery filter, long first, long end) {
        boolean[] found = new boolean[1024];
        return overRange(first, end, (keys, count) -> filter.mightContainAll(keys, 0, count, found));
    }

    private static long overRange(long first, long end, Batch call) {
        long[] keys = new long[1024];
        long trues = 0;
        for (long start = first; start < end; start += keys.length) {
            int count = (int) Math.min(keys.length, end - start);
            for (int i = 0; i < count; i++) {
                keys[i] = start + i;
            }
            trues += call.apply(keys, count);
        }
        return trues;
    }

    static double measuredRate(MembershipQuery filter, long probes) {
        return (double) countFound(filter, ABSENT, ABSENT + probes) / probes;
    }

    /** Fills a filter under each of so many seeds, and counts their hits among 100,000 absent keys each. */
    static long hitsOverSeeds(FilterSpec spec, int seeds, Function<FilterSpec, MembershipFilter> allocate) {
        long hits = 0;
        for (int seed = 0; seed < seeds; seed++) {
            try (MembershipFilter filter = allocate.apply(spec.withSeed(seed))) {
                addRange(filter, 0, spec.expectedKeys());
                hits += countFound(filter, ABSENT, ABSENT + 100_000);
            }
        }
        return hits;
    }

    /** Fails if the hits are too many for the rate, at a significance level of 3e-5. */
    static void assertRateAtMost(double rate, long hits, long probes) {
        double expected = rate * probes;
        assertThat((double) hits).isLessThanOrEqualTo(expected + STANDARD_ERRORS * Math.sqrt(expected) + 2);
    }

    static void assertRateAtMost(double rate, MembershipQuery filter, long probes) {
        assertRateAtMost(rate, countFound(filter, ABSENT, ABSENT + probes), probes);
    }

    /** Starts the racers together, and returns the sum of their results. */
    static long race(int racers, Racer racer) throws Exception {
        CyclicBarrier start = new CyclicBarrier(racers);
        List<FutureTask<Long>> results = new ArrayList<>();
        for (int i = 0; i < racers; i++) {
            int id = i;
            FutureTask<Long> result = new FutureTask<>(() -> {
                start.await();
                return racer.run(id);
            });
            results.add(result);
            new Thread(result).start();
        }
        long sum = 0;
        for (FutureTask<Long> result : results) {
            sum += result.get(5, TimeUnit.MINUTES);
        }
        return sum;
    }

    interface Racer {
        long run(int id) throws Exception;
    }

    private interface Batch {
        int apply(long[] keys, int count);
    }
}
