package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.format.FormatDescriptor;
import io.bloomline.offheap.format.WindowTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.SystemEpochClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two mishaps in a row, each of which a window survives alone. */
class WindowAccidentsTest {
    private static final long START = 1_700_000_000_000L;
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final FilterSpec SPEC = FilterSpec.ofLongs(1000, 1e-9);
    private static final Duration WINDOW = Duration.ofMinutes(1);

    private final AtomicLong clock = new AtomicLong(START);
    private final WindowedBloomFilter.Builder builder =
            WindowedBloomFilter.builder(SPEC, WINDOW).clock(clock::get);

    @Test
    void aSecondWrongTimeThatFindsTheHeadFullLosesNoKey() {
        // A generation takes 250 keys, so one of these counts fills it exactly.
        for (int between = 245; between <= 255; between++) {
            clock.set(START);
            try (WindowedBloomFilter filter = builder.allocate()) {
                Trials.addRange(filter, 0, 100);
                clock.set(START + HOUR);
                filter.add(-1);
                clock.set(START + 1);
                Trials.addRange(filter, 100, 100 + between);
                clock.set(START + HOUR + 1);
                filter.add(-2);
                clock.set(START + 2);
                assertThat(Trials.countFound(filter, 0, 100 + between)).isEqualTo(100 + between);
            }
        }
    }

    @Test
    void aRestartOnASystemClockThatIsBrieflyBehindLosesNoKey(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("window.bloom");
        builder.clock(systemClock());
        clock.set(System.currentTimeMillis() + HOUR);
        try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
            Trials.addRange(filter, 0, 100);
        }
        clock.addAndGet(-HOUR);
        try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
            Trials.addRange(filter, 100, 200);
            clock.addAndGet(HOUR + 1000);
            assertThat(Trials.countFound(filter, 0, 200)).isEqualTo(200);
        }
    }

    @Test
    void shortRunsAgeAFileFromASystemClockThatWasAhead(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("window.bloom");
        builder.clock(systemClock());
        try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
            filter.add(1);
        }
        clock.addAndGet(-HOUR);
        for (int run = 0; run < 3; run++) {
            try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
                assertThat(filter.mightContain(1)).isEqualTo(run < 2);
            }
            clock.addAndGet(WINDOW.toMillis());
        }
    }

    private SystemEpochClock systemClock() {
        return new SystemEpochClock() {
            @Override
            public long time() {
                return clock.get();
            }
        };
    }

    @Test
    void aReaderFollowsAWriterAfterAPowerCutLostTheLatestTables(@TempDir Path folder) throws IOException {
        for (int lostTables = 1; lostTables <= 4; lostTables++) {
            Path file = folder.resolve(lostTables + ".bloom");
            ByteBuffer onDisk;
            try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
                filter.add(1);
                onDisk = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
            }
            int versionAt = FormatDescriptor.HEADER_BYTES + WindowTable.VERSION_AT;
            Files.write(
                    file,
                    onDisk.putLong(versionAt, onDisk.getLong(versionAt) + lostTables)
                            .array());
            try (MembershipQuery reader = WindowedBloomFilter.openReadOnly(file, clock::get);
                    WindowedBloomFilter filter = builder.openOrCreate(file)) {
                clock.addAndGet(WINDOW.toMillis() / 2);
                filter.add(2);
                assertThat(Trials.countFound(reader, 1, 3)).isEqualTo(2);
            }
        }
    }

    @Test
    void anOpenThatIsRefusedAfterAPowerCutLeavesTheFileAsItWas(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("window.bloom");
        Path afterCut = folder.resolve("cut.bloom");
        try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
            filter.add(1);
        }
        byte[] closed = Files.readAllBytes(file);
        try (WindowedBloomFilter filter = builder.openOrCreate(file)) {
            filter.add(2);
            // The lifted seal and the new key reached the disk. The tables still have the old array's checksum.
            byte[] onDisk = Files.readAllBytes(file);
            System.arraycopy(closed, 0, onDisk, 0, (int) WindowTable.ARRAYS_AT - WindowTable.PAGE_BYTES);
            Files.write(afterCut, onDisk);
        }
        assertThatExceptionOfType(FilterFormatException.class)
                .isThrownBy(() -> WindowedBloomFilter.builder(SPEC, WINDOW).openOrCreate(afterCut))
                .withMessageContaining("pass the clock");
        try (WindowedBloomFilter filter = builder.openOrCreate(afterCut)) {
            assertThat(filter.openedUnsealed()).isTrue();
            assertThat(Trials.countFound(filter, 1, 3)).isEqualTo(2);
        }
    }
}
