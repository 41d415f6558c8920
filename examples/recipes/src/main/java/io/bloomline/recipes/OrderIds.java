package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import java.util.HashSet;
import java.util.Set;

/** Rejects duplicate order IDs and nothing else. The set stands for a journal: cheap to append to, slow to search. */
public final class OrderIds implements AutoCloseable {
    // snippet start
    private final Set<Long> journal;
    private final MembershipFilter seen;

    OrderIds(Set<Long> journal, long expectedOrders) {
        this.journal = journal;
        seen = BloomFilter.allocate(FilterSpec.ofLongs(expectedOrders, 0.001));
        journal.forEach(seen::add); // after a restart, the filter must know every earlier ID
    }

    synchronized boolean accept(long orderId) {
        boolean certainlyNew = seen.add(orderId);
        if (!certainlyNew && journal.contains(orderId)) {
            return false; // only the journal may reject an order
        }
        journal.add(orderId);
        return true;
    }
    // snippet end

    @Override
    public void close() {
        seen.close();
    }

    public static void main(String[] args) {
        try (OrderIds orders = new OrderIds(new HashSet<>(), 1_000_000)) {
            for (long id : new long[] {1001, 1002, 1001}) {
                System.out.println("order " + id + (orders.accept(id) ? " accepted" : " is a duplicate"));
            }
        }
    }
}
