package io.bloomline.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyBatch;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.keys.KeyMaker;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Uses every kind of filter, with several rates, layouts, hashes and key forms, so that the JIT compiler's profiles of
 * the library are those of a program that does the same. A timing that follows gets code compiled from them.
 */
final class Crowd {
    private static final int KEYS = 10_000;
    private static final int KEYS_PER_TURN = 100;

    private Crowd() {}

    static void exercise(HostNames hosts, long millis) {
        List<MembershipFilter> filters = new ArrayList<>();
        for (KeyType type : KeyType.values()) {
            DoubleFunction<FilterSpec> spec =
                    rate -> type == KeyType.LONG ? FilterSpec.ofLongs(KEYS, rate) : FilterSpec.ofBytes(KEYS, rate);
            DoubleStream.of(1e-2, 1e-3, 1e-6)
                    .mapToObj(spec)
                    .map(BloomFilter::allocate)
                    .forEach(filters::add);
            filters.add(BloomFilter.allocate(spec.apply(1e-2).withHash(HashAlgorithm.CITY_64)));
            filters.add(BloomFilter.allocate(FilterSpec.classic(type, 10L * KEYS, 7)));
            filters.add(CountingBloomFilter.allocate(spec.apply(1e-2)));
            filters.add(GrowingBloomFilter.allocate(spec.apply(1e-3)));
            filters.add(WindowedBloomFilter.allocate(spec.apply(1e-2), Duration.ofHours(1)));
        }
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        long[] ids = new long[KEYS_PER_TURN];
        for (long turn = 0; System.nanoTime() < end; turn++) {
            long first = turn * KEYS_PER_TURN % KEYS;
            for (MembershipFilter filter : filters) {
                if (first == 0 && filter instanceof BloomFilter plain) {
                    plain.clear();
                }
                if (filter.spec().keyType() == KeyType.LONG) {
                    useLongs(filter, KeyMaker.LONGS.make(Ids.members(first, ids), hosts));
                } else {
                    useBytes(filter, KeyMaker.STRINGS.make(Ids.members(first, ids), hosts));
                }
            }
        }
    }

    /** Adds half of the keys, singly and as a batch, then looks up all of them in both ways. */
    private static void useLongs(MembershipFilter filter, long[] keys) {
        int quarter = keys.length / 4;
        boolean[] answers = new boolean[keys.length];
        filter.addAll(keys, quarter, quarter, answers);
        for (int i = 0; i < keys.length; i++) {
            answers[i] = (i >= quarter || filter.add(keys[i])) & filter.mightContain(keys[i]);
        }
        filter.mightContainAll(keys, 0, keys.length, answers);
    }

    private static void useBytes(MembershipFilter filter, String[] keys) {
        boolean[] answers = new boolean[keys.length];
        KeyBatch batch = filter.newBatch(keys.length);
        for (int i = 0; i < keys.length; i++) {
            byte[] bytes = keys[i].getBytes(UTF_8);
            answers[i] = switch (i % 8) {
                case 0 -> filter.add(keys[i]);
                case 1 -> filter.add(bytes);
                case 2 -> filter.mightContain(bytes);
                case 3 -> filter.mightContain(ByteBuffer.wrap(bytes));
                case 4 -> filter.mightContain(keys[i].hashCode(), i);
                case 5 -> filter.mightContain(new StringBuilder(keys[i]));
                default -> filter.mightContain(keys[i - 6]);
            };
            batch.add(keys[i]);
            if (i == keys.length / 4) {
                filter.addAll(batch, answers);
            }
        }
        filter.mightContainAll(batch, answers);
    }
}
