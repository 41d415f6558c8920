package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.MeteredFilter;
import io.bloomline.MeteredQuery;
import io.bloomline.offheap.BloomFilter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** Reports a filter's health through Micrometer. */
public final class FilterMetrics {
    private FilterMetrics() {}

    // snippet start
    private static final Map<String, ToDoubleFunction<FilterStats>> GAUGES = Map.of(
            "bloom.fill.ratio", FilterStats::fillRatio,
            "bloom.estimated.keys", FilterStats::estimatedKeys,
            "bloom.false.positive.ratio", FilterStats::falsePositiveRate,
            "bloom.over.capacity", stats -> stats.overCapacity() ? 1 : 0,
            "bloom.size.bytes", FilterStats::sizeInBytes);

    static void register(MeteredQuery filter, String name, MeterRegistry registry) {
        Tags tags = Tags.of("filter", name);
        GAUGES.forEach(
                (gauge, figure) -> registry.gauge(gauge, tags, filter, f -> figure.applyAsDouble(f.sampledStats())));
        FunctionCounter.builder("bloom.lookups", filter, MeteredQuery::lookups)
                .tags(tags)
                .register(registry);
        FunctionCounter.builder("bloom.hits", filter, MeteredQuery::hits)
                .tags(tags)
                .register(registry);
        if (filter instanceof MeteredFilter writable) {
            FunctionCounter.builder("bloom.adds", writable, MeteredFilter::adds)
                    .tags(tags)
                    .register(registry);
        }
    }
    // snippet end

    public static void main(String[] args) {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        try (MeteredFilter filter = MeteredFilter.wrap(BloomFilter.allocate(FilterSpec.ofLongs(1_000_000, 0.01)))) {
            register(filter, "orders", registry);
            LongStream.range(0, 500_000).forEach(filter::add);
            System.out.println(registry.getMetersAsString());
        }
    }
}
