package io.bloomline.bench.library;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.concurrent.TimeUnit;

/** An exact window: a Caffeine cache with {@code expireAfterWrite}. It keeps to one thread, as the others do. */
final class CaffeineAdapter extends Adapter<Cache<Object, Boolean>> {
    private final long heapBefore = liveHeap();

    CaffeineAdapter(Sizing sizing) {
        super(sizing);
    }

    @Override
    Cache<Object, Boolean> create() {
        return Caffeine.newBuilder()
                .initialCapacity(Math.toIntExact(sizing.keys()))
                .expireAfterWrite(TrafficClock.WINDOW)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.time()))
                .executor(Runnable::run)
                .build();
    }

    @Override
    Calls<Cache<Object, Boolean>, ?> calls() {
        return sizing.form() == Form.LONG
                ? Calls.of(KeyMaker.LONGS, (f, k, i) -> add(f, k[i]), (f, k, i) -> contains(f, k[i]))
                : Calls.of(sizing.form().strings(), (f, k, i) -> add(f, k[i]), (f, k, i) -> contains(f, k[i]));
    }

    private static boolean add(Cache<Object, Boolean> cache, Object key) {
        return cache.asMap().put(key, true) == null;
    }

    private static boolean contains(Cache<Object, Boolean> cache, Object key) {
        return cache.asMap().containsKey(key);
    }

    /** The growth of the live heap, so this must be asked before the benchmark makes its keys. */
    @Override
    long bits(Cache<Object, Boolean> cache) {
        cache.cleanUp();
        long bytes = liveHeap() - heapBefore;
        Reference.reachabilityFence(cache);
        return bytes * Byte.SIZE;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
