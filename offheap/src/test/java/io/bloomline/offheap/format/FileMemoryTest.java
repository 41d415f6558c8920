package io.bloomline.offheap.format;

import static io.bloomline.offheap.Fixtures.assertHolds;
import static io.bloomline.offheap.Fixtures.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.ChildJvm;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.HotSwapFilter;
import io.bloomline.offheap.format.DamageTest.Sample;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each child prints by how many MiB its peak resident memory rose during the work. */
@EnabledOnOs(OS.LINUX)
class FileMemoryTest {
    /** The heap is resident from the start, so only native memory can raise the peak. */
    private static final List<String> FLAGS =
            List.of("-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-XX:+DisableExplicitGC", "-XX:TieredStopAtLevel=1");

    /** Room for classes, compiled code and buffers. The smallest of the faults would take 72. */
    private static final long SLACK_MEBIBYTES = 40;

    @TempDir
    Path directory;

    private long riseOf(Class<?> child) throws Exception {
        return Long.parseLong(
                ChildJvm.run(child, FLAGS, directory.resolve("filter").toString()));
    }

    private static long peak() throws IOException {
        return ChildJvm.ownMebibytes("VmHWM");
    }

    @Test
    void noMemoryIsCommittedOnAHeadersWord() throws Exception {
        assertThat(riseOf(Boasts.class)).isLessThan(SLACK_MEBIBYTES);
    }

    @Test
    void aSaveNeedsNoSecondCopy() throws Exception {
        assertThat(riseOf(Saves.class)).isLessThan(SLACK_MEBIBYTES);
    }

    @Test
    void memoryIsFlatOverAHundredSwaps() throws Exception {
        assertThat(riseOf(Swaps.class)).isLessThan(SLACK_MEBIBYTES);
    }

    static final class Boasts {
        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            assertRefused(file, new byte[0]);
            long before = peak();
            for (Sample sample : Sample.values()) {
                // The array's length, the body's length, and the first generation's array.
                for (int field : sample.isChain() ? new int[] {56, 136} : new int[] {48, 56}) {
                    for (long length : new long[] {0, -1, 1 << 24, (1L << 32) - 1, Long.MAX_VALUE}) {
                        byte[] bytes = sample.bytes.clone();
                        DamageTest.wrap(bytes).putLong(field, length);
                        DamageTest.putChecksum(bytes, 0, 124);
                        DamageTest.putChecksum(bytes, 128, 128 + 60);
                        assertRefused(file, bytes);
                    }
                }
                for (int cut = 0; cut < sample.bytes.length; cut++) {
                    assertStreamRefused(Arrays.copyOf(sample.bytes, cut));
                }
            }
            // Honest headers: of a terabyte with next to no body, and of 240 MiB with the first two.
            assertRefused(file, startOf(1_000_000_000_000L, 1000));
            assertRefused(file, startOf(200_000_000, 2 << 20));
            System.out.println(peak() - before);
        }

        private static byte[] startOf(long keys, int length) {
            Header header = Header.ofPlain(FilterSpec.ofLongs(keys, 0.01));
            return Arrays.copyOf(FormatDescriptor.encode(header), length);
        }

        private static void assertRefused(Path file, byte[] bytes) throws IOException {
            Files.write(file, bytes);
            assertThatThrownBy(() -> Filters.load(file)).isInstanceOf(FilterFormatException.class);
            assertThatThrownBy(() -> BloomFilter.openReadWrite(file)).isInstanceOf(FilterFormatException.class);
            assertStreamRefused(bytes);
        }

        private static void assertStreamRefused(byte[] bytes) {
            assertThatThrownBy(() -> Filters.readFrom(new ByteArrayInputStream(bytes)))
                    .isInstanceOf(FilterFormatException.class);
        }
    }

    static final class Saves {
        public static void main(String[] args) throws IOException {
            try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofLongs(60_000_000, 0.01))) {
                long before = peak();
                filter.save(Path.of(args[0]));
                System.out.println(peak() - before);
            }
        }
    }

    /** Files of 2 to 3 MiB, so that a leak would come to six times the slack. */
    static final class Swaps {
        public static void main(String[] args) throws IOException {
            Path live = Path.of(args[0]);
            Path[] editions = new Path[3];
            for (int i = 0; i < editions.length; i++) {
                FilterSpec spec = FilterSpec.ofLongs(1_700_000 + 350_000 * i, 0.01);
                editions[i] = Files.write(live.resolveSibling("edition" + i), bytesOf(spec, 100 * i, 100 * i + 100));
            }
            Files.createSymbolicLink(live, editions[0]);
            try (HotSwapFilter filter = HotSwapFilter.follow(live, Duration.ofDays(1), Exception::printStackTrace)) {
                assertHolds(filter, 0, 100);
                long before = peak();
                for (int swap = 1; swap <= 100; swap++) {
                    int i = swap % editions.length;
                    Files.delete(live);
                    Files.createSymbolicLink(live, editions[i]);
                    assertThat(filter.refresh()).isTrue();
                    assertHolds(filter, 100 * i, 100 * i + 100);
                }
                System.out.println(peak() - before);
            }
        }
    }
}
