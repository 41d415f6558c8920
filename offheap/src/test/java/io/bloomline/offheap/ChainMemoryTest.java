package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.agrona.concurrent.CachedEpochClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts page faults, garbage and resident memory in child JVMs that never collect. */
@EnabledOnOs(OS.LINUX)
class ChainMemoryTest {
    private static final List<String> FLAGS =
            List.of("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch", "-XX:+DisableExplicitGC", "-XX:TieredStopAtLevel=1");

    /** An add that opened a generation by itself would take a fault for each of 50 pages, and make a kilobyte of garbage. */
    @ParameterizedTest
    @ValueSource(strings = {"window", "mapped", "growing"})
    void addsAtThePlannedLoadNeitherFaultNorAllocate(String kind) throws Exception {
        String[] counts = ChildJvm.run(PacedAdds.class, FLAGS, kind).split(" ");
        assertThat(Long.parseLong(counts[0])).as("page faults").isLessThan(20);
        assertThat(Long.parseLong(counts[1])).as("bytes of garbage").isLessThan(500);
    }

    @Test
    void aBurstsPagesGoBack() throws Exception {
        String[] mebibytes = ChildJvm.run(Burst.class, FLAGS).split(" ");
        assertThat(Long.parseLong(mebibytes[0])).as("in the burst").isGreaterThan(12);
        assertThat(Long.parseLong(mebibytes[1])).as("two windows later").isLessThan(6);
    }

    /** Prints the adding thread's faults and garbage over seven rotations or two doublings. */
    public static final class PacedAdds {
        private static final int KEYS_A_TICK = 5000;
        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        private static long faults;
        private static long garbage;

        public static void main(String[] args) throws Exception {
            // The first run loads and compiles the code.
            for (int run = 0; run < 2; run++) {
                faults = 0;
                garbage = 0;
                Path folder = Files.createTempDirectory(Path.of("/dev/shm"), "bloomline");
                Path file = folder.resolve("window.bloom");
                CachedEpochClock clock = new CachedEpochClock();
                try (MembershipFilter filter = open(args[0], file, clock)) {
                    filter.add(-1);
                    for (int tick = 0; tick < (run == 0 ? 12 : 60); tick++) {
                        awaitIdleBackground();
                        clock.advance(1);
                        addCounted(filter, (long) tick * KEYS_A_TICK);
                    }
                } finally {
                    Files.deleteIfExists(file);
                    Files.delete(folder);
                }
            }
            System.out.println(faults + " " + garbage);
        }

        private static MembershipFilter open(String kind, Path file, CachedEpochClock clock) throws IOException {
            WindowedBloomFilter.Builder window = WindowedBloomFilter.builder(
                            FilterSpec.ofLongs(32 * KEYS_A_TICK, 1e-9), Duration.ofMillis(32))
                    .clock(clock);
            return switch (kind) {
                case "window" -> window.allocate();
                case "mapped" -> window.openOrCreate(file);
                default -> GrowingBloomFilter.allocate(FilterSpec.ofLongs(10 * KEYS_A_TICK, 1e-9));
            };
        }

        /** Stands for the time between events, in a way that does not depend on the machine's load. */
        private static void awaitIdleBackground() throws Exception {
            Fixtures.await(() -> {
                try (var tasks = Files.list(Path.of("/proc/self/task"))) {
                    return tasks.map(PacedAdds::statOf)
                            .noneMatch(stat -> stat.matches("(?s).*\\(bloomline.*\\) [RD] .*"));
                }
            });
        }

        private static String statOf(Path task) {
            try {
                return Files.readString(task.resolve("stat"));
            } catch (IOException e) {
                // The thread has just ended.
                return "";
            }
        }

        private static void addCounted(MembershipFilter filter, long first) {
            faults -= ownFaults();
            garbage -= THREADS.getCurrentThreadAllocatedBytes();
            for (long key = first; key < first + KEYS_A_TICK; key++) {
                filter.add(key);
            }
            garbage += THREADS.getCurrentThreadAllocatedBytes();
            faults += ownFaults();
        }

        private static long ownFaults() {
            String stat = statOf(Path.of("/proc/thread-self"));
            return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ")[7]);
        }
    }

    /** Prints the resident memory above the start's: in a burst, and two windows later. */
    public static final class Burst {
        public static void main(String[] args) throws Exception {
            CachedEpochClock clock = new CachedEpochClock();
            WindowedBloomFilter filter = WindowedBloomFilter.allocate(
                    FilterSpec.ofLongs(20_000, 1e-9).fast(), Duration.ofMillis(100), clock);
            Trials.addRange(filter, 0, 20_000);
            long start = ChildJvm.ownMebibytes("VmRSS");
            Trials.addRange(filter, 0, 2_000_000);
            System.out.print(ChildJvm.ownMebibytes("VmRSS") - start + " ");
            for (long tick = 1; tick <= 200; tick++) {
                clock.advance(1);
                Trials.addRange(filter, -200 * tick, -200 * tick + 200);
            }
            System.out.print(ChildJvm.ownMebibytes("VmRSS") - start + " ");
        }
    }
}
