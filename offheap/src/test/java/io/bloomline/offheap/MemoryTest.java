package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bloomline.FilterSpec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.agrona.concurrent.CachedEpochClock;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Memory and JVM flags, mostly as a whole process sees them. */
class MemoryTest {
    private static final List<String> SMALL_HEAP = List.of("-Xmx64m");

    @Test
    void aSizeThatTheMachineLacksIsRefused() {
        assertThatExceptionOfType(MemoryLimitException.class)
                .isThrownBy(() -> BloomFilter.allocate(FilterSpec.ofLongs(1_000_000_000_000L, 1e-4)))
                .withMessageMatching("the filter needs 2.. TiB of memory, but .* to spare");
    }

    @Test
    void wrongOffsetsAreRefusedWithAgronasChecksOff() throws Exception {
        assertThat(ChildJvm.run(WrongOffsets.class, List.of("-Dagrona.disable.bounds.checks=true")))
                .isEqualTo("xk".repeat(8));
    }

    static final class WrongOffsets {
        public static void main(String[] args) {
            BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(100, 0.01));
            ByteBuffer direct = ByteBuffer.allocateDirect(8);
            for (UnsafeBuffer key : List.of(
                    new UnsafeBuffer(direct),
                    new UnsafeBuffer(new byte[8]),
                    new UnsafeBuffer(direct, 0, Integer.MAX_VALUE),
                    new UnsafeBuffer(new byte[8], 0, Integer.MAX_VALUE))) {
                for (int offset : new int[] {1 << 30, -(1 << 30)}) {
                    try {
                        filter.add(key, offset, 1 << 20);
                    } catch (IndexOutOfBoundsException e) {
                        System.out.print("x");
                    }
                    try {
                        filter.newKey().put(key, offset, 1 << 20);
                    } catch (IndexOutOfBoundsException e) {
                        System.out.print("k");
                    }
                }
            }
        }
    }

    @Test
    @Tag("large")
    void eightGibibytesWorkInASmallHeap() throws Exception {
        assertThat(ChildJvm.run(Huge.class, SMALL_HEAP))
                .isEqualTo("8 GiB, 10000000 found, 0 absent found, 10 M estimated");
    }

    static final class Huge {
        public static void main(String[] args) {
            try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofLongs(6_800_000_000L, 0.01))) {
                Trials.addRange(filter, 0, 10_000_000);
                System.out.printf(
                        "%d GiB, %d found, %d absent found, %d M estimated",
                        filter.spec().sizeInBytes() >> 30,
                        Trials.countFound(filter, 0, 10_000_000),
                        Trials.countFound(filter, Trials.ABSENT, Trials.ABSENT + 100_000),
                        Math.round(filter.stats().estimatedKeys() / 1e6));
            }
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWindowIsFlatOverAThousandWindowsWithNoCollections() throws Exception {
        // A leak of each 0.5 MiB generation would add 2 GiB.
        assertThat(Long.parseLong(ChildJvm.run(Windows.class, List.of("-Xmx64m", "-XX:+DisableExplicitGC"))))
                .isLessThan(128);
    }

    static final class Windows {
        public static void main(String[] args) throws Exception {
            CachedEpochClock clock = new CachedEpochClock();
            WindowedBloomFilter filter =
                    WindowedBloomFilter.allocate(FilterSpec.ofLongs(1_000_000, 0.01), Duration.ofMillis(8), clock);
            long early = 0;
            for (int tick = 0; tick < 8000; tick++) {
                clock.update(tick);
                Trials.addRange(filter, tick * 300L, (tick + 1) * 300L);
                early = tick == 400 ? ChildJvm.ownMebibytes("VmRSS") : early;
            }
            System.out.println(ChildJvm.ownMebibytes("VmRSS") - early);
        }
    }
}
