package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.GrowingBloomFilter;
import java.util.ArrayList;
import java.util.List;

/** Never recommends an item to the same user twice, with one filter for all users. */
public final class Recommendations implements AutoCloseable {
    // snippet start
    private final MembershipFilter shown;

    Recommendations(long expectedPairs) {
        shown = GrowingBloomFilter.allocate(FilterSpec.ofBytes(expectedPairs, 0.001));
    }

    List<Long> next(long user, long[] bestFirst, int count) {
        List<Long> picked = new ArrayList<>();
        for (int i = 0; i < bestFirst.length && picked.size() < count; i++) {
            if (shown.add(user, bestFirst[i])) { // tests and records in one atomic step
                picked.add(bestFirst[i]);
            }
        }
        return picked;
    }
    // snippet end

    @Override
    public void close() {
        shown.close();
    }

    public static void main(String[] args) {
        long[] bestFirst = {101, 102, 103, 104, 105};
        try (Recommendations recommendations = new Recommendations(1_000_000)) {
            for (long user : new long[] {7, 7, 8}) {
                System.out.println("user " + user + " gets " + recommendations.next(user, bestFirst, 3));
            }
        }
    }
}
