package io.bloomline.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.MeteredFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.HotSwapFilter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.agrona.concurrent.CachedEpochClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each bound on false positives is at least 5 standard errors above its rate: a significance level under 1e-5. */
class RecipesTest {
    private static final int THREADS = 4;

    @Test
    void theBlocklistCoversSubdomainsInAnySpellingAndFollowsItsFile(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("blocklist.bloom");
        UrlBlocklist.publish(List.of("Ads.example", "bücher.example."), file);
        try (HotSwapFilter blocklist = HotSwapFilter.follow(file)) {
            for (String url : List.of(
                    "https://ads.example",
                    "http://user@a.b_c.ADS.example.:8080/x?y",
                    "https://BÜCHER.example/",
                    "https://xn--bcher-kva.example/")) {
                assertThat(UrlBlocklist.isBlocked(blocklist, URI.create(url)))
                        .as(url)
                        .isTrue();
            }
            for (String url : List.of(
                    "https://example/",
                    "https://leads.example",
                    "https://ads.example.test",
                    "https://a.test/ads.example")) {
                assertThat(UrlBlocklist.isBlocked(blocklist, URI.create(url)))
                        .as(url)
                        .isFalse();
            }

            UrlBlocklist.publish(List.of(), file);
            blocklist.refresh();

            assertThat(UrlBlocklist.isBlocked(blocklist, URI.create("https://ads.example")))
                    .isFalse();
        }
    }

    @Test
    void theStoreFindsEveryKeyAndSkipsAlmostEveryAbsentOneEvenPastItsPlan() {
        List<Object> reads = new ArrayList<>();
        Map<String, String> slowStore = new HashMap<>(Map.of("earlier", "value")) {
            @Override
            public String get(Object key) {
                reads.add(key);
                return super.get(key);
            }
        };
        try (GuardedStore store = new GuardedStore(slowStore, 1000)) {
            ids("stored-", 10_000).forEach(key -> store.put(key, "of " + key));

            assertThat(ids("absent-", 50_000)).allMatch(key -> store.get(key).isEmpty());
            assertThat(reads.size()).isLessThan(615);
            assertThat(store.get("earlier")).contains("value");
            assertThat(ids("stored-", 10_000))
                    .allMatch(key -> store.get(key).orElseThrow().equals("of " + key));
        }
    }

    @Test
    void racingRequestsNeverRecommendAnItemTwice() throws Exception {
        long[] items = LongStream.range(0, 40).toArray();
        try (Recommendations recommendations = new Recommendations(1000)) {
            List<String> shown = collectFromRacers(out -> {
                for (long user = 0; user < 500; user++) {
                    for (long item : recommendations.next(user, items, items.length / THREADS)) {
                        out.accept(user + ":" + item);
                    }
                }
            });

            assertThat(new HashSet<>(shown)).hasSameSizeAs(shown).hasSizeGreaterThan(20_000 - 45);
        }
    }

    @Test
    void racingThreadsPassEachEventOnceAndTheWindowForgets() throws Exception {
        List<String> events = ids("event-", 20_000);
        CachedEpochClock clock = new CachedEpochClock();
        try (IngestDedup dedup = new IngestDedup(1_000_000, clock)) {
            List<String> passed = collectFromRacers(out -> dedup.ingest(events, out));
            assertThat(passed).hasSameSizeAs(events);
            assertThat(new HashSet<>(passed)).isEqualTo(new HashSet<>(events));

            List<String> later = new ArrayList<>();
            clock.update(Duration.ofMinutes(10).toMillis() - 1);
            dedup.ingest(List.of("event-0"), later::add);
            assertThat(later).isEmpty();

            clock.update(Duration.ofSeconds(750).toMillis());
            dedup.ingest(List.of("event-0", "event-1", "event-1"), later::add);
            assertThat(later).as("the repeat kept event-0 alive").containsExactly("event-1");
        }
    }

    @Test
    void newOrdersSeldomSearchTheJournal() {
        Journal journal = new Journal();
        try (OrderIds orders = new OrderIds(journal, 20_000)) {
            assertThat(LongStream.range(0, 20_000).allMatch(orders::accept)).isTrue();
            assertThat(journal.searches).isLessThan(45);
        }
    }

    @Test
    void aFilterFullOfFalsePositivesDropsNoOrderAndLetsNoDuplicateThrough() throws Exception {
        Journal journal = new Journal();
        try (OrderIds orders = new OrderIds(journal, 10)) {
            List<Long> accepted = collectFromRacers(
                    out -> LongStream.range(0, 20_000).filter(orders::accept).forEach(out::accept));

            assertThat(accepted).hasSize(20_000);
            assertThat(journal).hasSize(20_000);
            assertThat(journal.searches).as("searches for new orders too").isGreaterThan(THREADS * 19_000);
        }
        try (OrderIds restarted = new OrderIds(journal, 100_000)) {
            assertThat(LongStream.range(0, 20_000).noneMatch(restarted::accept)).isTrue();
        }
    }

    @Test
    void theMetricsFollowAFilterPastItsCapacity() {
        FilterSpec spec = FilterSpec.ofLongs(500_000, 0.01);
        try (MeteredFilter filter = MeteredFilter.wrap(BloomFilter.allocate(spec))) {
            LongStream.range(0, 500_000).forEach(filter::add);
            assertThat(scrape(filter)).containsEntry("bloom.over.capacity", 0.0);

            LongStream.range(500_000, 1_000_000).forEach(filter::add);
            double hits =
                    LongStream.range(-100_000, 0).filter(filter::mightContain).count();
            Map<String, Double> metrics = scrape(filter);

            assertThat(metrics)
                    .containsEntry("bloom.over.capacity", 1.0)
                    .containsEntry("bloom.size.bytes", (double) spec.sizeInBytes())
                    .containsEntry("bloom.adds", 1e6)
                    .containsEntry("bloom.lookups", 1e5)
                    .containsEntry("bloom.hits", hits);
            assertThat(metrics.get("bloom.estimated.keys")).isCloseTo(1e6, withinPercentage(2));
            assertThat(metrics.get("bloom.fill.ratio")).isCloseTo(filter.stats().fillRatio(), withinPercentage(1));
            assertThat(metrics.get("bloom.false.positive.ratio")).isCloseTo(hits / 1e5, withinPercentage(8));
        }
    }

    private static Map<String, Double> scrape(MeteredFilter filter) {
        MeterRegistry registry = new SimpleMeterRegistry();
        FilterMetrics.register(filter, "test", registry);
        return registry.getMeters().stream()
                .collect(Collectors.toMap(
                        meter -> meter.getId().getName(),
                        meter -> meter.measure().iterator().next().getValue()));
    }

    private static List<String> ids(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    /** Runs the same work on several threads at once, and returns all that they put out. */
    private static <T> List<T> collectFromRacers(Consumer<Consumer<T>> work) throws Exception {
        Queue<T> output = new ConcurrentLinkedQueue<>();
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<Void> racer = () -> {
            start.await();
            work.accept(output::add);
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Void> result : threads.invokeAll(Collections.nCopies(THREADS, racer))) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }
        return List.copyOf(output);
    }

    private static final class Journal extends HashSet<Long> {
        int searches;

        @Override
        public boolean contains(Object id) {
            searches++;
            return super.contains(id);
        }
    }
}
