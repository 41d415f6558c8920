package io.bloomline.offheap.sharing;

import static io.bloomline.offheap.Fixtures.SPEC;
import static io.bloomline.offheap.Fixtures.assertHolds;
import static io.bloomline.offheap.Fixtures.await;
import static io.bloomline.offheap.Fixtures.entriesOf;
import static io.bloomline.offheap.Fixtures.fill;
import static io.bloomline.offheap.Fixtures.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.ChildJvm;
import io.bloomline.offheap.Filters;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What files cost in threads, page faults and resident memory. Each child prints one count. */
@EnabledOnOs(OS.LINUX)
class FileCostTest {
    /** 12,000 pages, or 48 MiB. */
    private static final FilterSpec LARGE = FilterSpec.ofLongs(40_000_000, 0.01);

    private static final List<String> FLAGS = List.of("-Xms32m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");

    @TempDir
    Path directory;

    private static long countOf(Class<?> child, Path path) throws Exception {
        return Long.parseLong(ChildJvm.run(child, FLAGS, path.toString()));
    }

    private static long countOnTmpfs(Class<?> child) throws Exception {
        Path shm = Path.of("/dev/shm");
        assumeTrue(shm.toFile().getUsableSpace() > LARGE.sizeInBytes());
        Path folder = Files.createTempDirectory(shm, "bloomline");
        try {
            return countOf(child, folder.resolve("filter"));
        } finally {
            for (Path entry : entriesOf(folder)) {
                Files.delete(entry);
            }
            Files.delete(folder);
        }
    }

    @Test
    void savingAndReadingASmallFileStartNoThread() throws Exception {
        assertThat(countOf(Reads.class, directory.resolve("filter"))).isZero();
    }

    @Test
    void aHundredWritersShareAFewThreads() throws Exception {
        assertThat(countOf(IdleWriters.class, directory)).isLessThanOrEqualTo(4);
    }

    @Test
    void addsOnTmpfsTakeNoPageFaults() throws Exception {
        // The allowance is for the JVM's own, as it compiles and reads the count.
        assertThat(countOnTmpfs(Adds.class)).isLessThan(100);
    }

    @Test
    void closingGivesAMappingsPagesBack() throws Exception {
        assertThat(countOnTmpfs(Closes.class)).as("resident MiB").isZero();
    }

    static final class Reads {
        public static void main(String[] args) throws IOException {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long before = threads.getTotalStartedThreadCount();
            Path file = save(Path.of(args[0]), SPEC, 0, 100);
            Filters.load(file).close();
            BloomFilter.openReadOnly(file).close();
            Filters.isSealed(file);
            System.out.println(threads.getTotalStartedThreadCount() - before);
        }
    }

    static final class IdleWriters {
        public static void main(String[] args) throws Exception {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            int before = threads.getThreadCount();
            List<BloomFilter> writers = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                writers.add(BloomFilter.openOrCreate(Path.of(args[0], "filter" + i), FilterSpec.ofLongs(100, 0.01)));
            }
            System.out.println(threads.getThreadCount() - before);
            writers.forEach(BloomFilter::close);
            await(IdleWriters::noThreadOfOurs);
        }

        private static boolean noThreadOfOurs() {
            return Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().startsWith("bloomline"));
        }
    }

    static final class Adds {
        private static final int MINOR_FAULTS_FIELD = 9;

        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            try (BloomFilter warmUp = BloomFilter.openOrCreate(file, LARGE)) {
                fill(warmUp, 0, 100_000);
                faults();
            }
            try (BloomFilter filter = BloomFilter.openReadWrite(file)) {
                long before = faults();
                fill(filter, 100_000, 200_000);
                System.out.println(faults() - before);
            }
        }

        private static long faults() throws IOException {
            return Long.parseLong(
                    Files.readString(Path.of("/proc/thread-self/stat")).split(" ")[MINOR_FAULTS_FIELD]);
        }
    }

    static final class Closes {
        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            fill(BloomFilter.openOrCreate(file, LARGE), 0, 100_000).close();
            try (MembershipQuery reader = BloomFilter.openReadOnly(file)) {
                assertHolds(reader, 0, 100_000);
            }
            System.out.println(ChildJvm.ownMebibytes("RssShmem"));
        }
    }
}
