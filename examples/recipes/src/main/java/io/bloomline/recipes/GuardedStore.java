package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.GrowingBloomFilter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Skips the read of a key that a slow store does not have. The map stands for a disk or a remote service. */
public final class GuardedStore implements AutoCloseable {
    // snippet start
    private final Map<String, String> slowStore;
    private final MembershipFilter keys;

    GuardedStore(Map<String, String> slowStore, long expectedKeys) {
        this.slowStore = slowStore;
        keys = GrowingBloomFilter.allocate(FilterSpec.ofBytes(expectedKeys, 0.01));
        slowStore.keySet().forEach(keys::add);
    }

    void put(String key, String value) {
        keys.add(key); // first, so that the store never holds a key that the filter denies
        slowStore.put(key, value);
    }

    Optional<String> get(String key) {
        return keys.mightContain(key) ? Optional.ofNullable(slowStore.get(key)) : Optional.empty();
    }
    // snippet end

    @Override
    public void close() {
        keys.close();
    }

    public static void main(String[] args) {
        try (GuardedStore store = new GuardedStore(new ConcurrentHashMap<>(), 100_000)) {
            store.put("user:1", "Ada");
            System.out.println("user:1 is " + store.get("user:1").orElse("unknown"));
            System.out.println("user:2 is " + store.get("user:2").orElse("unknown"));
        }
    }
}
