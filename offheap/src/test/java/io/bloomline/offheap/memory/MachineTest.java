package io.bloomline.offheap.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Linux's files, as containers show them, under a directory of the test's own. */
class MachineTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path root;

    @BeforeEach
    void aHostWithSixteenGibibytesFree() throws IOException {
        write("proc/meminfo", "MemTotal:       33554432 kB\nMemFree:  1024 kB\nMemAvailable:   16777216 kB");
    }

    @Test
    void withNoLimitTheHostDecides() throws IOException {
        write("proc/self/cgroup", "4:memory:/a\n0::/a");
        write("sys/fs/cgroup/a/memory.max", "max");
        write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", 9223372036854771712L);
        assertThat(availableMebibytes()).isEqualTo(16384);
    }

    @Test
    void aHeapInSharedMemoryCountsAndCachedFilesDoNot() throws IOException {
        write("proc/self/cgroup", "0::/");
        write("sys/fs/cgroup/memory.max", 1024 * MIB);
        write("sys/fs/cgroup/memory.current", (16 + 600 + 300) * MIB);
        write(
                "sys/fs/cgroup/memory.stat",
                "anon %s\nfile %s\nshmem %s\ninactive_file %s\nactive_file %s"
                        .formatted(16 * MIB, 900 * MIB, 600 * MIB, 200 * MIB, 100 * MIB));
        assertThat(availableMebibytes()).isEqualTo(1024 - 16 - 600);
    }

    @Test
    void siblingsCountAgainstAParentsLimit() throws IOException {
        write("proc/self/cgroup", "0::/pod/app");
        write("sys/fs/cgroup/pod/app/memory.max", 2048 * MIB);
        write("sys/fs/cgroup/pod/app/memory.current", 100 * MIB);
        write("sys/fs/cgroup/pod/memory.max", 3072 * MIB);
        write("sys/fs/cgroup/pod/memory.current", 3000 * MIB);
        assertThat(availableMebibytes()).isEqualTo(72);
    }

    @Test
    void aVersionOneContainerSeesItsOwnGroupAsTheMount() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/0123abcd\n0::/");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 1024 * MIB);
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", 900 * MIB);
        write("sys/fs/cgroup/memory/memory.stat", "inactive_file 0\ntotal_inactive_file " + 50 * MIB);
        assertThat(availableMebibytes()).isEqualTo(174);
    }

    private long availableMebibytes() {
        return Machine.availableBytes(root.toFile()) / MIB;
    }

    private void write(String name, Object content) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), content + "\n");
    }
}
