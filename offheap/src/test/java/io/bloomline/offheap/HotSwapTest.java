package io.bloomline.offheap;

import static io.bloomline.offheap.Fixtures.SPEC;
import static io.bloomline.offheap.Fixtures.assertHolds;
import static io.bloomline.offheap.Fixtures.await;
import static io.bloomline.offheap.Fixtures.bytesOf;
import static io.bloomline.offheap.Fixtures.found;
import static io.bloomline.offheap.Fixtures.inBackground;
import static io.bloomline.offheap.Fixtures.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.swap.PathPoller;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HotSwapTest {
    private static final Duration OFTEN = Duration.ofMillis(1);
    private static final Duration NEVER = Duration.ofDays(1);

    private final List<Exception> failures = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    private Path live;

    @BeforeEach
    void saveFirstEdition() throws IOException {
        live = save(directory.resolve("followed.bloom"), SPEC, 0, 100);
    }

    private HotSwapFilter follow(Duration interval) throws IOException {
        return HotSwapFilter.follow(live, interval, failures::add);
    }

    private void renameOverLive(byte[] bytes) throws IOException {
        Files.move(Files.write(directory.resolve("next"), bytes), live, StandardCopyOption.ATOMIC_MOVE);
    }

    @Test
    void itFollowsARenameAndAnOverwriteToOtherSizes() throws Exception {
        try (HotSwapFilter filter = follow(OFTEN)) {
            FilterSpec larger = FilterSpec.ofLongs(300_000, 1e-8);
            save(live, larger, 100, 200);
            await(() -> filter.spec().equals(larger));
            assertHolds(filter, 100, 200);
            assertThat(found(filter, 0, 100)).isZero();
            assertThat(failures).isEmpty();

            FilterSpec smaller = FilterSpec.ofLongs(100, 1e-9);
            Files.write(live, bytesOf(smaller, 200, 300));
            await(() -> filter.spec().equals(smaller));
            assertHolds(filter, 200, 300);
            assertThat(found(filter, 0, 200)).isZero();
            assertThat(filter.stats().sizeInBytes()).isEqualTo(smaller.sizeInBytes());
        }
    }

    @Test
    void aRewriteThatKeepsTheInodeLengthAndTimeIsNoticed() throws IOException {
        try (HotSwapFilter filter = follow(NEVER)) {
            assertThat(filter.refresh()).isFalse();
            FileTime time = Files.getLastModifiedTime(live);
            Files.setLastModifiedTime(Files.write(live, bytesOf(SPEC, 100, 200)), time);
            assertThat(filter.refresh()).isTrue();
            assertThat(filter.refresh()).isFalse();
            assertHolds(filter, 100, 200);
            assertThat(filter.swaps()).isOne();
        }
    }

    @Test
    void aPathThatFlipsDuringLoadsEndsUpServingWhatItLeadsTo() throws Exception {
        Path[] editions = {save(directory.resolve("a"), SPEC, 0, 1), save(directory.resolve("b"), SPEC, 1, 2)};
        try (HotSwapFilter filter = follow(NEVER)) {
            for (int round = 0; round < 100; round++) {
                Future<Boolean> refresh = inBackground(filter::refresh);
                for (int flip = round; !refresh.isDone(); flip++) {
                    pointLiveAt(editions[flip % 2]);
                }
                refresh.get();
                pointLiveAt(editions[round % 2]);
                filter.refresh();
                assertHolds(filter, round % 2, round % 2 + 1);
            }
        }
    }

    private void pointLiveAt(Path edition) throws IOException {
        Files.move(Files.createLink(directory.resolve("link"), edition), live, StandardCopyOption.ATOMIC_MOVE);
        // Renaming a file over itself leaves both names.
        Files.deleteIfExists(directory.resolve("link"));
    }

    @Test
    void aBadReplacementIsRefusedByNameAndTheOldFilterServes() throws IOException {
        byte[] good = bytesOf(SPEC, 100, 200);
        byte[] damaged = good.clone();
        damaged[damaged.length / 2] ^= 1;
        try (HotSwapFilter filter = follow(NEVER)) {
            assertRefused(filter, new byte[0], "empty");
            assertRefused(filter, Arrays.copyOf(good, good.length / 2), "cut short");
            assertRefused(filter, Arrays.copyOf(Arrays.copyOf(good, good.length / 2), good.length), "damaged");
            assertRefused(filter, damaged, "damaged");
            assertRefused(filter, bytesOf(SPEC.withSeed(9), 100, 200), "seed 9 against 0");
            assertRefused(filter, bytesOf(CountingBloomFilter.allocate(SPEC)), "counting");

            Files.delete(live);
            assertThatThrownBy(filter::refresh).isInstanceOf(NoSuchFileException.class);
            try (BloomFilter writer = BloomFilter.openOrCreate(live, SPEC)) {
                Fixtures.fill(writer, 100, 200);
                assertThatThrownBy(filter::refresh).hasMessageContaining("unsealed");
                assertHolds(filter, 0, 100);
            }
            assertThat(filter.refresh()).isTrue();
            assertHolds(filter, 100, 200);
        }
    }

    private void assertRefused(HotSwapFilter filter, byte[] replacement, String cause) throws IOException {
        Files.write(live, replacement);
        assertThatThrownBy(filter::refresh)
                .isInstanceOf(FilterFormatException.class)
                .hasMessageContainingAll(live.toString(), cause);
        assertHolds(filter, 0, 100);
        assertThat(filter.swaps()).isZero();
    }

    @Test
    void aBadFileIsReportedOnceAndFollowingGoesOn() throws Exception {
        try (HotSwapFilter filter = follow(OFTEN)) {
            renameOverLive(new byte[] {1, 2, 3});
            await(() -> !failures.isEmpty());
            Thread.sleep(100);
            assertThat(failures).singleElement().isInstanceOf(FilterFormatException.class);
            renameOverLive(bytesOf(SPEC, 100, 200));
            await(() -> filter.swaps() > 0);
            assertHolds(filter, 100, 200);
        }
    }

    @Test
    void anErrorIsReportedOnceAndTheFileIsTriedAgain() throws Exception {
        AtomicInteger refreshes = new AtomicInteger();
        PathPoller poller = new PathPoller(
                live,
                () -> {
                    refreshes.incrementAndGet();
                    throw new OutOfMemoryError("no heap");
                },
                failures::add);
        await(() -> {
            poller.run();
            return refreshes.get() > 1;
        });
        assertThat(failures).singleElement().asString().contains("no heap");
    }

    @Test
    void noLookupFailsWhileEditionsOfDifferentSizesTakeTurns() throws Exception {
        byte[][] editions = new byte[3][];
        for (int i = 0; i < editions.length; i++) {
            editions[i] = bytesOf(FilterSpec.ofLongs(1000 << 2 * i, 1e-6), 0, 100 + i);
        }
        long[] common = LongStream.range(0, 100).toArray();
        AtomicBoolean swapping = new AtomicBoolean(true);
        try (HotSwapFilter filter = follow(OFTEN)) {
            List<Future<Long>> readers = LongStream.range(0, 4)
                    .<Future<Long>>mapToObj(reader -> inBackground(() -> {
                        long missed = 0;
                        for (boolean[] answers = new boolean[100]; swapping.get(); ) {
                            missed += 200 - found(filter, 0, 100) - filter.mightContainAll(common, 0, 100, answers);
                            // A count that ran on into released pages would be too low.
                            missed += filter.stats().estimatedKeys() < 95 ? 1 : 0;
                        }
                        return missed;
                    }))
                    .toList();
            try {
                for (int swap = 0; swap < 100; swap++) {
                    if (swap % 2 == 0) {
                        renameOverLive(editions[swap % 3]);
                    } else {
                        Files.write(live, editions[swap % 3]);
                    }
                    filter.refresh();
                }
            } finally {
                swapping.set(false);
            }
            for (Future<Long> reader : readers) {
                assertThat(reader.get()).isZero();
            }
            assertThat(filter.swaps()).isGreaterThanOrEqualTo(100);
        }
    }

    @Test
    void closingEndsTheFollowingAndEveryCall() throws Exception {
        HotSwapFilter filter = follow(OFTEN);
        filter.close();
        filter.close();
        assertThatThrownBy(() -> filter.mightContain(1)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(filter::refresh).isInstanceOf(IllegalStateException.class);

        // A job that still polled would keep the filter reachable.
        WeakReference<HotSwapFilter> closed = new WeakReference<>(followAndClose());
        await(() -> {
            System.gc();
            return closed.refersTo(null);
        });
        assertThat(failures).isEmpty();
    }

    private HotSwapFilter followAndClose() throws IOException {
        try (HotSwapFilter filter = follow(OFTEN)) {
            return filter;
        }
    }
}
