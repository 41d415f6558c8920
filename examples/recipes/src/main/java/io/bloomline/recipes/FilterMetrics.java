package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.MeteredFilter;
import io.bloomline.offheap.BloomFilter;
import java.util.stream.LongStream;

/** Reports a filter's health in Prometheus's text format. */
public final class FilterMetrics {
    private FilterMetrics() {}

    // snippet start
    static String scrape(MeteredFilter filter) {
        FilterStats stats = filter.sampledStats(); // once, so that the gauges agree
        return metric("gauge", "bloom_fill_ratio", stats.fillRatio())
                + metric("gauge", "bloom_estimated_keys", stats.estimatedKeys())
                + metric("gauge", "bloom_false_positive_ratio", stats.falsePositiveRate())
                + metric("gauge", "bloom_over_capacity", stats.overCapacity() ? 1 : 0)
                + metric("gauge", "bloom_size_bytes", stats.sizeInBytes())
                + metric("counter", "bloom_adds_total", filter.adds())
                + metric("counter", "bloom_lookups_total", filter.lookups())
                + metric("counter", "bloom_hits_total", filter.hits());
    }

    private static String metric(String type, String name, Number value) {
        return "# TYPE " + name + " " + type + "\n" + name + " " + value + "\n";
    }
    // snippet end

    public static void main(String[] args) {
        try (MeteredFilter filter = MeteredFilter.wrap(BloomFilter.allocate(FilterSpec.ofLongs(1_000_000, 0.01)))) {
            LongStream.range(0, 500_000).forEach(filter::add);
            System.out.print(scrape(filter));
        }
    }
}
