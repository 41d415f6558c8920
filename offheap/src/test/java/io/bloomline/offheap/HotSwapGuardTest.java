package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.MembershipQuery;
import io.bloomline.MeteredFilter;
import io.bloomline.MeteredQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.agrona.LangUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the builder adds to a hot swap. The time limit only ends a test that would hang. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class HotSwapGuardTest {
    private static final FilterSpec SPEC = FilterSpec.ofBytes(1000, 1e-9);
    private static final Duration OFTEN = Duration.ofMillis(1);

    private final BlockingQueue<Exception> failures = new LinkedBlockingQueue<>();
    private Path live;

    @BeforeEach
    void publishFirstFile(@TempDir Path folder) throws IOException {
        live = publish(folder.resolve("live.bloom"), SPEC, "first");
    }

    private static Path publish(Path file, FilterSpec spec, String... keys) throws IOException {
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            List.of(keys).forEach(filter::add);
            filter.save(file);
        }
        return file;
    }

    private void publishOverfilled(int times) throws IOException {
        publish(
                live,
                SPEC,
                IntStream.range(0, 1000 * times).mapToObj(i -> "k" + i).toArray(String[]::new));
    }

    private HotSwapFilter.Builder builder() {
        return HotSwapFilter.builder(live).interval(Duration.ofDays(1)).onFailure(failures::add);
    }

    private static void assertRefused(HotSwapFilter filter, String cause) {
        assertThatThrownBy(filter::refresh)
                .isInstanceOf(FilterFormatException.class)
                .hasMessageContaining(cause);
        assertThat(filter.mightContain("first")).isTrue();
        assertThat(filter.swaps()).isZero();
    }

    @Test
    void aFileThatSaysYesToMostKeysIsRefusedAndReportedByDefault() throws Exception {
        try (HotSwapFilter filter = HotSwapFilter.follow(live, OFTEN, failures::add)) {
            publishOverfilled(50);
            assertThatThrownBy(filter::refresh).hasMessageContainingAll("says yes to", "planned for 1000");
            assertThat(failures.take()).hasMessageContainingAll(live.toString(), "says yes to");
            assertThat(filter.mightContain("innocent")).isFalse();
        }
        assertThatThrownBy(() -> HotSwapFilter.follow(live)).hasMessageContaining("says yes to");
    }

    @Test
    void theLimitOnTheRateCanBeTightenedOrLifted() throws IOException {
        try (HotSwapFilter strict = builder().maxFalsePositiveRate(1e-6).follow();
                HotSwapFilter usual = builder().follow();
                HotSwapFilter lax = builder().maxFalsePositiveRate(1).follow()) {
            publishOverfilled(3);
            assertRefused(strict, "says yes to");
            assertThat(usual.refresh()).isTrue();
            publishOverfilled(50);
            assertThat(lax.refresh()).isTrue();
        }
        assertThatIllegalArgumentException().isThrownBy(() -> builder().maxFalsePositiveRate(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> builder().interval(Duration.ZERO));
    }

    @Test
    void everyTestOfTheUsersMustPassBesideTheDefault() throws IOException {
        HotSwapFilter.Builder builder = builder()
                .accept(candidate -> candidate.mightContain("first"))
                .accept(candidate -> !candidate.mightContain("ours"));
        try (HotSwapFilter filter = builder.follow()) {
            publish(live, SPEC, "second");
            assertRefused(filter, "accept test 1");
            publish(live, SPEC, "first", "ours");
            assertRefused(filter, "accept test 2");
            assertThatThrownBy(builder::follow).hasMessageContaining("accept test 2");
            publishOverfilled(50);
            assertRefused(filter, "says yes to");
            publish(live, SPEC, "first", "second");
            assertThat(filter.refresh()).isTrue();
        }
    }

    @Test
    void aTestThatThrowsRefusesTheFileAndCannotHarmTheFilter() throws IOException {
        List<MembershipQuery> kept = new ArrayList<>();
        RuntimeException bug = new RuntimeException("a bug in the test");
        try (HotSwapFilter filter = builder()
                .accept(candidate -> {
                    if (candidate.mightContain("trigger")) {
                        throw bug;
                    }
                    return kept.add(candidate);
                })
                .follow()) {
            assertThatIllegalStateException().isThrownBy(() -> kept.get(0).mightContain("first"));
            kept.get(0).close();
            publish(live, SPEC, "trigger");
            assertThatThrownBy(filter::refresh)
                    .isInstanceOf(FilterFormatException.class)
                    .hasCause(bug);
            assertThat(filter.mightContain("first")).isTrue();
        }
    }

    @Test
    void aCheckedExceptionFromATestIsNotTakenForAMissingFile() {
        HotSwapFilter.Builder builder = builder().startEmpty(SPEC).accept(candidate -> {
            LangUtil.rethrowUnchecked(new NoSuchFileException("allowed-hosts.txt"));
            return true;
        });
        assertThatThrownBy(builder::follow).hasMessageContainingAll("accept test 1", "allowed-hosts.txt");
    }

    @Test
    void aReplacementMayChangeItsLayoutButNotItsHashing() throws IOException {
        try (HotSwapFilter filter = builder().follow()) {
            Key key = filter.newKey().put("second");
            publish(live, SPEC.ignoringCase(), "second");
            assertRefused(filter, "hashes keys differently");
            publish(live, SPEC.fast(), "second");
            assertRefused(filter, "hashes keys differently");
            publish(live, SPEC.fast().withHash(SPEC.hash()), "second");
            assertThat(filter.refresh()).isTrue();
            assertThat(filter.spec().isFast()).isTrue();
            assertThat(filter.mightContain(key)).isTrue();
        }
    }

    @Test
    void anEmptyStartWaitsQuietlyForTheFirstFile() throws Exception {
        Files.delete(live);
        assertThatThrownBy(builder()::follow).isInstanceOf(NoSuchFileException.class);
        BlockingQueue<Boolean> seenOnSwap = new LinkedBlockingQueue<>();
        try (HotSwapFilter filter = builder()
                .interval(OFTEN)
                .startEmpty(SPEC)
                .onSwap(swapped -> seenOnSwap.add(swapped.mightContain("first")))
                .follow()) {
            assertThat(filter.refresh()).isFalse();
            assertThat(filter.mightContain("first")).isFalse();
            assertThat(filter.awaitsFirstFile()).isTrue();

            publish(live, SPEC, "first");
            assertThat(seenOnSwap.take()).isTrue();
            assertThat(filter.awaitsFirstFile()).isFalse();
            assertThat(filter.swaps()).isOne();
            assertThat(failures).isEmpty();

            Files.delete(live);
            assertThat(failures.take()).isInstanceOf(NoSuchFileException.class);
        }
    }

    @Test
    void anEmptyStartServesAFileThatIsThereAndRefusesOneThatHashesAnotherWay() throws IOException {
        try (HotSwapFilter filter = builder().startEmpty(SPEC).follow()) {
            assertThat(filter.mightContain("first")).isTrue();
            assertThat(filter.awaitsFirstFile()).isFalse();
        }
        assertThatThrownBy(builder().startEmpty(SPEC.withSeed(1))::follow).hasMessageContaining("seed");
    }

    @Test
    void aSlowSwapHoldsUpNeitherLookupsNorAnotherFilter() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore mayGoOn = new Semaphore(0);
        Semaphore otherSwapped = new Semaphore(0);
        Path otherFile = publish(live.resolveSibling("other.bloom"), SPEC);
        try (HotSwapFilter slow = builder()
                        .interval(OFTEN)
                        .accept(candidate -> {
                            if (candidate.mightContain("second")) {
                                entered.release();
                                mayGoOn.acquireUninterruptibly();
                            }
                            return true;
                        })
                        .follow();
                HotSwapFilter other = HotSwapFilter.builder(otherFile)
                        .interval(OFTEN)
                        .onSwap(swapped -> otherSwapped.release())
                        .follow()) {
            try {
                publish(live, SPEC, "second");
                entered.acquire();
                publish(otherFile, SPEC, "other");
                otherSwapped.acquire();
                assertThat(other.mightContain("other")).isTrue();
                assertThat(slow.mightContain("first")).isTrue();
            } finally {
                mayGoOn.release(2);
            }
        }
    }

    @Test
    void itCanBeMetered() throws IOException {
        try (MeteredQuery metered = MeteredFilter.wrap(builder().follow())) {
            metered.mightContain(metered.newKey().put("first"));
            metered.mightContainAll(metered.newBatch(2).add("first").add("second"), new boolean[2]);
            assertThat(List.of(metered.lookups(), metered.hits())).containsExactly(3L, 2L);
            assertThat(metered.unwrap()).isInstanceOf(HotSwapFilter.class);
        }
    }
}
