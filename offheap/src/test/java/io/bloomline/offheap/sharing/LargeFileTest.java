package io.bloomline.offheap.sharing;

import static io.bloomline.offheap.Fixtures.assertHolds;
import static io.bloomline.offheap.Fixtures.fill;
import static io.bloomline.offheap.Fixtures.found;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs 6 GiB of disk and of memory. */
@Tag("large")
class LargeFileTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(4_300_000_000L, 0.01);
    private static final int KEYS = 100_000;

    @Test
    void aFileOfFiveGibibytesIsMappedSealedLoadedAndVerified(@TempDir Path directory) throws IOException {
        assertThat(SPEC.sizeInBytes()).isGreaterThan(5L << 30);
        Path file = directory.resolve("large.bloom");
        fill(BloomFilter.openOrCreate(file, SPEC), 0, KEYS).close();

        try (MembershipQuery mapped = BloomFilter.openReadOnly(file);
                BloomFilter loaded = BloomFilter.load(file)) {
            assertThat(mapped.openedUnsealed()).isFalse();
            assertHolds(mapped, 0, KEYS);
            assertHolds(loaded, 0, KEYS);
            assertThat(found(mapped, KEYS, 2 * KEYS)).isZero();
            assertThat(loaded.contentEquals(mapped)).isTrue();
        }

        try (RandomAccessFile raw = new RandomAccessFile(file.toFile(), "rw")) {
            long place = 5L << 30;
            raw.seek(place);
            int good = raw.read();
            raw.seek(place);
            raw.write(good ^ 1);
        }
        assertThatThrownBy(() -> BloomFilter.openReadWrite(file)).hasMessageContaining("body is damaged");
    }
}
