package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Counts collections, threads and resident memory in a JVM that would otherwise never collect. */
@EnabledOnOs(OS.LINUX)
class NoPauseTest {
    /** The heap is resident from the start, and its young generation is too large to fill. */
    private static final List<String> FLAGS =
            List.of("-Xms256m", "-Xmx256m", "-Xmn224m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");

    /** A plain filter of 61 MiB. */
    private static final FilterSpec LARGE = FilterSpec.ofLongs(50_000_000, 0.01);

    /** Room for classes and compiled code. */
    private static final long SLACK_MEBIBYTES = 16;

    @TempDir
    Path directory;

    private void run(Class<?> child) throws Exception {
        ChildJvm.run(child, FLAGS, directory.resolve("filter").toString());
    }

    private static long resident() throws IOException {
        return ChildJvm.ownMebibytes("VmRSS");
    }

    @Test
    void everyKindGivesItsMemoryBackBeforeCloseReturns() throws Exception {
        run(EveryKind.class);
    }

    static final class EveryKind {
        public static void main(String[] args) throws Exception {
            Path file = Path.of(args[0]);
            WindowedBloomFilter.Builder window = WindowedBloomFilter.builder(LARGE.fast(), Duration.ofDays(1));
            Map<String, Callable<MembershipQuery>> kinds = new LinkedHashMap<>();
            kinds.put("plain", () -> BloomFilter.allocate(LARGE));
            kinds.put("single writer", () -> BloomFilter.allocateSingleWriter(LARGE.fast()));
            kinds.put("counting", EveryKind::countingWithHighCounts);
            kinds.put("growing", () -> GrowingBloomFilter.allocate(FilterSpec.ofLongs(20_000_000, 0.01)));
            kinds.put("windowed", window::allocate);
            kinds.put("mapped window", () -> window.openOrCreate(file.resolveSibling("window")));
            kinds.put("mapped", () -> BloomFilter.openOrCreate(file, LARGE));
            kinds.put("read-only", () -> BloomFilter.openReadOnly(file));
            kinds.put("loaded", () -> Filters.load(file));
            kinds.put("hot swap", () -> HotSwapFilter.follow(file));
            for (var kind : kinds.entrySet()) {
                long before = resident();
                MembershipQuery filter = kind.getValue().call();
                filter.stats();
                assertThat(resident() - before).as("open " + kind.getKey()).isGreaterThan(SLACK_MEBIBYTES);
                filter.close();
                assertThat(resident() - before).as("closed " + kind.getKey()).isLessThan(SLACK_MEBIBYTES);
                Reference.reachabilityFence(filter);
            }
            assertThat(ChildJvm.ownCollections()).isZero();
        }

        /** Most of its memory is in wide counters. */
        private static MembershipQuery countingWithHighCounts() {
            CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(2_000_000, 0.01));
            for (int i = 0; i < 15 * 150_000; i++) {
                filter.add(i / 15);
            }
            return filter;
        }
    }

    @Test
    void closedFiltersNeitherPileUpNorCauseACollection() throws Exception {
        run(Churn.class);
    }

    static final class Churn {
        public static void main(String[] args) throws IOException {
            long before = resident();
            for (int round = 0; round < 12; round++) {
                BloomFilter.allocate(LARGE).close();
            }
            assertThat(ChildJvm.ownMebibytes("VmHWM") - before)
                    .isLessThan((LARGE.sizeInBytes() >> 20) + SLACK_MEBIBYTES);
            BloomFilter.openOrCreate(Path.of(args[0]), LARGE).close();
            for (int round = 0; round < 10; round++) {
                BloomFilter.openReadOnly(Path.of(args[0])).close();
            }
            BloomFilter.allocate(FilterSpec.ofLongs(1000, 0.01)).close();
            assertThatExceptionOfType(MemoryLimitException.class)
                    .isThrownBy(() -> BloomFilter.allocate(FilterSpec.ofLongs(1_000_000_000_000L, 0.01)));
            assertThat(ChildJvm.ownCollections()).isZero();
        }
    }

    @Test
    void smallFiltersInPrivateMemoryStartNoThread() throws Exception {
        run(SmallFilters.class);
    }

    static final class SmallFilters {
        public static void main(String[] args) throws IOException {
            long started = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
            FilterSpec spec = FilterSpec.ofLongs(10_000, 0.01);
            BloomFilter.allocate(spec).save(Path.of(args[0]));
            BloomFilter.load(Path.of(args[0])).copy().close();
            CountingBloomFilter.allocate(spec).close();
            assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount())
                    .isEqualTo(started);
        }
    }
}
