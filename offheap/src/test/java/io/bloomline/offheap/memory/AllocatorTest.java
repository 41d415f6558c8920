package io.bloomline.offheap.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.offheap.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each case has a JVM of its own, in which a budget for the real resident memory stands in for a container's limit. */
@EnabledOnOs(OS.LINUX)
class AllocatorTest {
    private static final long MIB = 1 << 20;

    /** The heap is resident from the start, and its young generation is too large to fill. */
    private static final List<String> FLAGS = List.of("-Xms160m", "-Xmx160m", "-Xmn128m", "-XX:+AlwaysPreTouch");

    private static Allocator withSpare(long mebibytes) {
        long limit = residentBytes() + mebibytes * MIB + Allocator.MARGIN_BYTES;
        return new Allocator(IllegalArgumentException::new, () -> limit - residentBytes());
    }

    private static long residentBytes() {
        try {
            return ChildJvm.ownMebibytes("VmRSS") * MIB;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void memoryThatIsGrantedButNotYetWrittenCountsOnce() throws Exception {
        ChildJvm.run(TwoLoads.class, FLAGS);
    }

    static final class TwoLoads {
        public static void main(String[] args) {
            Allocator allocator = withSpare(300);
            Memory first = allocator.unwritten(180 * MIB);
            assertThatIllegalArgumentException().isThrownBy(() -> allocator.unwritten(180 * MIB));
            first.zero(0, 120 * MIB);
            assertThatIllegalArgumentException().isThrownBy(() -> allocator.unwritten(180 * MIB));
            allocator.unwritten(80 * MIB).release();
            first.release();
            allocator.unwritten(260 * MIB);
        }
    }

    @Test
    void aCollectionIsOnlyTheLastStepBeforeARefusalThatItCouldAvert() throws Exception {
        ChildJvm.run(LastStep.class, FLAGS);
    }

    static final class LastStep {
        public static void main(String[] args) {
            Allocator allocator = withSpare(200);
            Memory closed = allocator.zeroed(128 * MIB);
            closed.release();
            allocator.zeroed(128 * MIB); // Dropped with no release.
            assertThatIllegalArgumentException().isThrownBy(() -> allocator.zeroed(260 * MIB));
            assertThatIllegalArgumentException().isThrownBy(() -> allocator.zeroedWithoutCollecting(128 * MIB));
            assertThat(ChildJvm.ownCollections()).isZero();

            allocator.zeroed(128 * MIB);
            assertThat(ChildJvm.ownCollections()).isOne();
            Reference.reachabilityFence(closed);
        }
    }

    @Test
    void theAddressesOfClosedFiltersAreCollectedWhenTheyRunOut() throws Exception {
        ChildJvm.run(FewAddresses.class, FLAGS);
    }

    static final class FewAddresses {
        public static void main(String[] args) throws Exception {
            Allocator allocator = new Allocator(IllegalArgumentException::new, () -> Long.MAX_VALUE);
            // Room for two, and for whatever else the JVM maps meanwhile.
            String limit = "--as=" + (ChildJvm.ownMebibytes("VmSize") + 2 * 4096 + 2048) * MIB;
            String self = "--pid=" + ProcessHandle.current().pid();
            ChildJvm.outputOf(new ProcessBuilder("prlimit", self, limit).start());
            allocator.unwritten(4096 * MIB).release();
            allocator.unwritten(4096 * MIB).release();
            assertThat(ChildJvm.ownCollections()).isZero();
            allocator.unwritten(4096 * MIB);
            assertThat(ChildJvm.ownCollections()).isOne();
        }
    }

    @Test
    void aFullDiskCostsACollectionOnlyIfClosedMappingsCouldMakeRoom(@TempDir Path directory) throws Exception {
        ChildJvm.run(FullDisk.class, FLAGS, directory.resolve("mapped").toString());
    }

    static final class FullDisk {
        public static void main(String[] args) throws IOException {
            Path file = Files.write(Path.of(args[0]), new byte[(int) MIB]);
            try (FileChannel channel = FileChannel.open(file)) {
                Memory.map(channel, FileChannel.MapMode.READ_ONLY, 0, MIB).release();
            }
            assertThat(Reclaimer.makeDiskRoom(() -> 0)).isTrue();
            assertThat(Reclaimer.makeDiskRoom(() -> 2 * MIB)).isFalse();
            assertThat(ChildJvm.ownCollections()).isZero();
            assertThat(Reclaimer.makeDiskRoom(() -> isMapped(file) ? MIB : 0)).isTrue();
        }

        private static boolean isMapped(Path file) {
            try {
                return Files.readString(Path.of("/proc/self/maps")).contains(file.toString());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void wherePagesCannotBeGivenBackTheCollectorKeepsThePileSmall() throws Exception {
        ChildJvm.run(OtherSystem.class, FLAGS);
    }

    static final class OtherSystem {
        public static void main(String[] args) {
            System.setProperty("os.name", "Other");
            Allocator allocator = new Allocator(IllegalArgumentException::new);
            for (int i = 0; i < 4; i++) {
                allocator.unwritten(128 * MIB).release();
            }
            assertThat(ChildJvm.ownCollections()).isZero();
            allocator.unwritten(128 * MIB);
            assertThat(ChildJvm.ownCollections()).isOne();
            assertThat(Ledger.AWAITING_COLLECTION.total()).isZero();
        }
    }
}
