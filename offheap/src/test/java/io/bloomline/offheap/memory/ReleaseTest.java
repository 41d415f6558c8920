package io.bloomline.offheap.memory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bloomline.layout.BitSets;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReleaseTest {
    private static final Allocator ALLOCATOR = new Allocator(IllegalArgumentException::new);

    private static byte[] ones(int length) {
        byte[] ones = new byte[length];
        Arrays.fill(ones, (byte) 1);
        return ones;
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void releasedAddressesStayValidAndNoCopyReportsTheirZeros() {
        Memory memory = ALLOCATOR.zeroed(Memory.CHUNK_BYTES);
        memory.write(0, ones(Memory.CHUNK_BYTES), Memory.CHUNK_BYTES);
        memory.release();
        memory.release();
        assertThat(UnsafeApi.getLong(memory.addressOf(Memory.CHUNK_BYTES / 2))).isZero();
        assertThatIllegalStateException().isThrownBy(() -> memory.read(0, new byte[8], 8));
        assertThatIllegalStateException().isThrownBy(() -> ALLOCATOR.copyOf(memory, 64));
        assertThatIllegalStateException().isThrownBy(() -> memory.zero(0, 64));
        Reference.reachabilityFence(memory);
    }

    /** A page that is discarded reads as zeros, so a bit that is still set shows a page that stayed. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aUnionThatACloseOvertakesKeepsNoPage() {
        int size = 4 * Memory.CHUNK_BYTES;
        Memory source = ALLOCATOR.zeroed(size);
        for (int at = 0; at < size; at += Memory.CHUNK_BYTES) {
            source.write(at, ones(Memory.CHUNK_BYTES), Memory.CHUNK_BYTES);
        }
        Memory target = ALLOCATOR.zeroed(size);
        target.release();
        Throwable failure = catchThrowable(() -> BitSets.unite(target, source, size));
        for (int at = Memory.CHUNK_BYTES / 2; at < size; at += Memory.CHUNK_BYTES) {
            assertThat(UnsafeApi.getLong(target.addressOf(at))).isZero();
        }
        assertThat(failure).hasMessageContaining("closed");
        Reference.reachabilityFence(target);
    }

    /** A counting file's records do not divide a gibibyte. Only two pages are touched here. */
    @Test
    void aCopyMayCrossFromOneGibibyteIntoTheNext() {
        Memory memory = Memory.ofAddressSpace((1L << 30) + 64);
        byte[] bytes = new byte[5];
        try {
            memory.write((1L << 30) - 2, new byte[] {1, 2, 3, 4, 5}, 5);
            memory.read((1L << 30) - 2, bytes, 5);
        } finally {
            memory.release();
        }
        assertThat(bytes).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void neighboursOnTheSamePagesKeepTheirContents() {
        List<Memory> neighbours = new ArrayList<>();
        for (int size = 64; size < 20_000; size += 192) {
            Memory memory = ALLOCATOR.unwritten(size);
            memory.write(0, ones(size), size);
            neighbours.add(memory);
        }
        for (int i = 0; i < neighbours.size(); i += 2) {
            neighbours.get(i).release();
        }
        for (int i = 1; i < neighbours.size(); i += 2) {
            byte[] contents = new byte[(int) neighbours.get(i).size()];
            neighbours.get(i).read(0, contents, contents.length);
            assertThat(contents).isEqualTo(ones(contents.length));
        }
    }

    @Test
    void aReleasedMappingLeavesItsWritesInTheFile(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("mapped");
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            Memory memory = Memory.map(channel, FileChannel.MapMode.READ_WRITE, 0, 100_000);
            memory.loadMapped();
            memory.write(0, ones(100_000), 100_000);
            memory.release();
        }
        assertThat(Files.readAllBytes(file)).isEqualTo(ones(100_000));
    }
}
