package io.bloomline.offheap.chain;

import io.bloomline.offheap.MemoryLimitException;
import io.bloomline.offheap.memory.Machine;
import io.bloomline.offheap.memory.Memory;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A chain's memory, under its ceiling. Expired stores are kept for reuse, since freeing one would have to wait for a
 * collection. Guarded by the chain's lock.
 */
final class StorePool {
    private final Schedule schedule;
    private final long ceiling;
    private final List<Store> idle = new ArrayList<>();
    private volatile long heldBytes;

    StorePool(Schedule schedule, long ceiling, long heldBytes) {
        this.schedule = schedule;
        this.ceiling = ceiling;
        this.heldBytes = heldBytes;
    }

    long heldBytes() {
        return heldBytes;
    }

    /**
     * Returns a store for the successor of {@code live}, and takes charge of the expired ones. If it throws, nothing has
     * changed.
     */
    Store exchange(List<Store> expired, Generation[] live) {
        // A set, since a caller that failed after an earlier exchange hands over the same stores again.
        Set<Store> free = new LinkedHashSet<>(idle);
        free.addAll(expired);
        Store chosen = choose(free, live);
        free.remove(chosen);
        idle.clear();
        idle.addAll(free);
        return chosen;
    }

    private Store choose(Set<Store> free, Generation[] live) {
        GenerationPlan plan;
        for (int halvings = 0; (plan = schedule.next(live, halvings)) != null; halvings++) {
            for (Store store : free) {
                if (store.plan.capacity() == plan.capacity()) {
                    return store;
                }
            }
            if (plan.sizeInBytes() <= ceiling - heldBytes) {
                Store store = new Store(plan, Memory.allocateWithoutCollecting(plan.sizeInBytes()));
                heldBytes += plan.sizeInBytes();
                return store;
            }
        }
        if (!free.isEmpty()) {
            return free.iterator().next();
        }
        throw new MemoryLimitException("the filter is full, and its memory ceiling of " + Machine.describe(ceiling)
                + " leaves no room for another generation");
    }

    void abandon() {
        idle.forEach(Store::abandon);
        idle.clear();
    }
}
