package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.layout.CounterLayout;
import io.bloomline.layout.CountingKernel;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.spec.Specs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts that outgrow a counter's four bits. */
class CountingOverflowTest {
    private static final FilterSpec ROOMY = FilterSpec.ofLongs(1000, 1e-9);
    private static final int KIND_AT = 12;
    private static final int HEADER_BYTES = 128;
    private static final int SEAL_BYTES = 8;

    private static void repeat(int times, long key, LongConsumer call) {
        for (int i = 0; i < times; i++) {
            call.accept(key);
        }
    }

    private static byte[] bytesOf(CountingBloomFilter filter) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        filter.writeTo(out);
        assertThat(filter.savedSizeInBytes()).isEqualTo(out.size());
        return out.toByteArray();
    }

    private static CountingBloomFilter read(byte[] file) throws IOException {
        return CountingBloomFilter.readFrom(new ByteArrayInputStream(file));
    }

    private static byte[] resealed(byte[] file) {
        CRC32C checksum = new CRC32C();
        checksum.update(file, HEADER_BYTES, file.length - HEADER_BYTES - SEAL_BYTES);
        return littleEndian(file)
                .putInt(file.length - SEAL_BYTES, (int) checksum.getValue())
                .array();
    }

    private static ByteBuffer littleEndian(byte[] file) {
        return ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    }

    @ParameterizedTest
    @CsvSource({"20000, 5, 100", "500, 1000, 3"})
    void turnoverLeavesNoTrace(int keys, int repeats, int turnovers) throws IOException {
        FilterSpec spec = FilterSpec.ofLongs(keys, 0.01);
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(spec);
                CountingBloomFilter fresh = CountingBloomFilter.allocate(spec)) {
            byte[] empty = bytesOf(fresh);
            long end = (long) keys * turnovers;
            for (long key = 0; key < end; key++) {
                repeat(repeats, key, filter::add);
                repeat(key < keys ? 0 : repeats, key - keys, filter::remove);
            }
            Trials.addRange(fresh, end - keys, end);
            assertThat(Trials.measuredRate(filter, 100_000)).isEqualTo(Trials.measuredRate(fresh, 100_000));
            assertThat(filter.stats().falsePositiveRate())
                    .isEqualTo(fresh.stats().falsePositiveRate());
            for (long key = end - keys; key < end; key++) {
                repeat(repeats, key, each -> assertThat(filter.remove(each)).isTrue());
            }
            assertThat(filter.stats().setBits()).isZero();
            assertThat(bytesOf(filter)).isEqualTo(empty);
        }
    }

    @Test
    void onlyACountOfFifteenCostsMemoryOrChangesTheKindOfFile() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            long planned = CountingBloomFilter.sizeInBytes(ROOMY);
            repeat(14, 1, filter::add);
            byte[] narrow = bytesOf(filter);
            assertThat(filter.stats().sizeInBytes()).isEqualTo(planned);
            assertThat(narrow).hasSize(HEADER_BYTES + (int) planned + SEAL_BYTES);
            filter.add(1);
            assertThat(filter.stats().sizeInBytes()).isGreaterThan(planned);
            assertThat(bytesOf(filter)[KIND_AT]).isNotEqualTo(narrow[KIND_AT]);
            filter.remove(1);
            assertThat(bytesOf(filter)).isEqualTo(narrow);
        }
    }

    @Test
    void aFileWithHighCountsIsAsTheFormatPageSays() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(4, 0.01))) {
            filter.add(1);
            byte[] once = bytesOf(filter);
            repeat(999, 1, filter::add);
            ByteBuffer file = littleEndian(bytesOf(filter));
            assertThat(file.get(KIND_AT)).isEqualTo((byte) 5);
            assertThat(file.capacity()).isEqualTo(HEADER_BYTES + 64 + 264 + SEAL_BYTES);
            assertThat(file.position(HEADER_BYTES + 64).getLong()).isZero();
            for (int counter = 0; counter < 128; counter++) {
                int added = once[HEADER_BYTES + counter / 2] >> counter % 2 * 4 & 15;
                assertThat((int) file.getChar()).isEqualTo(1000 * added);
            }
        }
    }

    /** The array spans several chunks, and many pages of the directory. */
    @Test
    void highCountsSurviveASave(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("counts");
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(100_000, 1e-4))) {
            for (int key = 0; key < 1000; key++) {
                repeat(key + 20, key, filter::add);
                repeat(20, key, filter::remove);
            }
            filter.save(file);
            assertThat(Filters.describe(file).fileBytes()).isEqualTo(filter.savedSizeInBytes());
            try (CountingBloomFilter loaded = (CountingBloomFilter) Filters.load(file)) {
                assertThat(bytesOf(loaded)).isEqualTo(bytesOf(filter));
                for (int key = 0; key < 1000; key++) {
                    assertThat(loaded.countAtMost(key)).isEqualTo(key);
                    repeat(key, key, loaded::remove);
                }
                assertThat(loaded.stats().setBits()).isZero();
            }
        }
    }

    @Test
    void aCountThatPassesFifteenDuringASaveNeitherSticksNorLosesEarlierAdds() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            repeat(14, 1, filter::add);
            ByteArrayOutputStream out = new ByteArrayOutputStream() {
                @Override
                public void write(byte[] bytes, int offset, int length) {
                    repeat(5, 1, filter::add);
                    super.write(bytes, offset, length);
                }
            };
            filter.writeTo(out);
            assertThat(read(out.toByteArray()).countAtMost(1)).isEqualTo(14);
        }
    }

    @Test
    void aCounterThatAFileLeftAtFifteenStaysStuckBesideExactOnes() throws IOException {
        FilterSpec oneLine = FilterSpec.ofLongs(4, 0.01);
        CountingBloomFilter filter = CountingBloomFilter.allocate(oneLine);
        filter.add(1);
        byte[] file = bytesOf(filter);
        for (int i = HEADER_BYTES; i < file.length - SEAL_BYTES; i++) {
            file[i] *= 15;
        }
        filter = read(resealed(file));
        repeat(100, 1, filter::remove);
        repeat(40, 2, filter::add);
        repeat(100, 1, filter::remove);
        filter = read(bytesOf(filter));
        repeat(100, 1, filter::remove);
        assertThat(filter.countAtMost(1)).isEqualTo(Integer.MAX_VALUE);
        assertThat(filter.countAtMost(2)).isEqualTo(40);
        repeat(40, 2, filter::remove);
        assertThat(bytesOf(filter)).isEqualTo(file);
    }

    @Test
    void aWideCounterThatFillsStaysAndSpillsNowhere() throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            repeat(65_534, 1, filter::add);
            assertThat(filter.countAtMost(1)).isEqualTo(65_534);
            repeat(10, 1, filter::add);
            repeat(70_000, 1, filter::remove);
            assertThat(read(bytesOf(filter)).countAtMost(1)).isEqualTo(Integer.MAX_VALUE);
            assertThat(filter.stats().setBits()).isEqualTo(Specs.counters(ROOMY).hashes());
        }
    }

    @Test
    void clearForgetsHighCounts() {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            repeat(100, 1, filter::add);
            filter.clear();
            assertThat(filter.stats().setBits()).isZero();
            repeat(20, 1, filter::add);
            assertThat(filter.countAtMost(1)).isEqualTo(20);
        }
    }

    @Test
    void racingThreadsKeepExactCountsWhileLinesWiden() throws Exception {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(20_000, 0.01))) {
            Trials.race(4, id -> {
                for (long key = 0; key < 20_000; key++) {
                    repeat(6, key, filter::add);
                }
                return 0L;
            });
            for (long key = 0; key < 20_000; key++) {
                repeat(24, key, each -> assertThat(filter.remove(each)).isTrue());
            }
            assertThat(filter.stats().setBits()).isZero();
        }
    }

    /** One key, so that threads meet on its counters even where they only take turns on a processor. */
    @Test
    void racingThreadsKeepAWideCountExact() throws Exception {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(FilterSpec.ofLongs(1000, 0.01))) {
            repeat(20, 1, filter::add);
            for (int round = 0; round < 5; round++) {
                Trials.race(8, id -> {
                    repeat(50_000, 1, key -> {
                        filter.add(key);
                        filter.remove(key);
                    });
                    return 0L;
                });
                assertThat(filter.countAtMost(1)).isEqualTo(20);
            }
            repeat(20, 1, filter::remove);
            assertThat(filter.stats().setBits()).isZero();
        }
    }

    @Test
    void anAddThatGetsNoMemoryChangesNothing() {
        CounterLayout layout = new CounterLayout(2, 1);
        Memory counters = PrivateMemory.ALLOCATOR.zeroed(layout.sizeInBytes());
        CountingKernel kernel = layout.kernel(counters, size -> {
            throw new IllegalArgumentException("no memory");
        });
        // Zeros and ones in the first line, and in the second nothing but 14.
        byte[] before = new byte[128];
        for (int i = 0; i < before.length; i++) {
            before[i] = (byte) (i < 64 ? 0x10 : 0xEE);
        }
        counters.write(0, before, before.length);
        for (long key = 0; key < 20; key++) {
            long hash = ROOMY.hasher().hash(key);
            assertThatIllegalArgumentException().isThrownBy(() -> kernel.add(hash));
        }
        byte[] after = new byte[before.length];
        counters.read(0, after, after.length);
        assertThat(after).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(longs = {-64, 1, 1 << 30, Long.MIN_VALUE})
    void aRecordThatNamesNoLineIsRefused(long line) throws IOException {
        try (CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY)) {
            repeat(15, 1, filter::add);
            byte[] file = bytesOf(filter);
            littleEndian(file).putLong(HEADER_BYTES + (int) CountingBloomFilter.sizeInBytes(ROOMY), line);
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> read(resealed(file)))
                    .withMessageContaining("names no line");
        }
    }

    @Test
    void aSaveThatACloseOvertakesFails() {
        CountingBloomFilter filter = CountingBloomFilter.allocate(ROOMY);
        repeat(15, 1, filter::add);
        long arrayEnd = HEADER_BYTES + CountingBloomFilter.sizeInBytes(ROOMY);
        OutputStream closesAfterTheArray = new OutputStream() {
            private long written;

            @Override
            public void write(int value) {
                if (++written == arrayEnd) {
                    filter.close();
                }
            }
        };
        assertThatExceptionOfType(IllegalStateException.class).isThrownBy(() -> filter.writeTo(closesAfterTheArray));
    }
}
