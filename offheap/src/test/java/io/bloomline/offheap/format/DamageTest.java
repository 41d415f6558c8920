package io.bloomline.offheap.format;

import static io.bloomline.offheap.Fixtures.allocate;
import static io.bloomline.offheap.Fixtures.bytesOf;
import static io.bloomline.offheap.Fixtures.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.MemoryLimitException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.CRC32C;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.statistics.Statistics;
import org.agrona.concurrent.EpochClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever is done to a file, only the format error comes out. */
class DamageTest {
    private static final EpochClock CLOCK = () -> 1_700_000_000_000L;

    private final Path file = Files.createTempFile("damaged", ".bloom");

    DamageTest() throws IOException {}

    @AfterEach
    @AfterProperty
    void removeFile() throws IOException {
        Files.delete(file);
    }

    @ParameterizedTest
    @EnumSource
    void everyFlippedBitIsCaught(Sample sample) throws IOException {
        for (int bit = 0; bit < sample.bytes.length * Byte.SIZE; bit++) {
            byte[] flipped = sample.bytes.clone();
            flipped[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            // Files cost more than streams, so other kinds get one bit of each byte.
            boolean asFile = sample == Sample.PLAIN || bit % Byte.SIZE == bit / Byte.SIZE % Byte.SIZE;
            assertRefused(asFile ? readersOf(sample, flipped) : List.of(streamOf(flipped)), "bit " + bit);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyCutIsCaught(Sample sample) throws IOException {
        for (int length = 0; length < sample.bytes.length; length++) {
            assertRefused(readersOf(sample, Arrays.copyOf(sample.bytes, length)), "cut at " + length);
            assertRefused(List.of(() -> BloomFilter.openReadOnlyUnverified(file)), "cut at " + length);
        }
    }

    @Test
    void aRefusedFileIsLeftAsItWas() throws IOException {
        byte[] damaged = Sample.PLAIN.bytes.clone();
        damaged[130] ^= 1;
        Files.write(file, damaged);
        assertThatThrownBy(() -> BloomFilter.openOrCreate(file, Sample.PLAIN.spec))
                .hasMessageContainingAll(file.toString(), "body is damaged");
        assertThat(file).hasBinaryContent(damaged);
        BloomFilter.openReadOnlyUnverified(file).close();
    }

    @Test
    void bytesAfterTheSealAreRefused() throws IOException {
        Files.write(file, Arrays.copyOf(Sample.PLAIN.bytes, Sample.PLAIN.bytes.length + 1));
        assertThatThrownBy(() -> Filters.load(file)).hasMessageContaining("too long");
    }

    @ParameterizedTest
    @EnumSource(names = {"COUNTING", "GROWING", "WINDOWED"})
    void onlyAPlainFilterMayBeUnsealed(Sample sample) throws IOException {
        byte[] unsealed = sample.bytes.clone();
        wrap(unsealed).putLong(unsealed.length - 8, Seals.OPEN);
        assertRefused(readersOf(sample, unsealed), "unsealed");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 98, not a Bloomline filter",
        "8, 2, format version is 2",
        "12, 99, unknown kind 99",
        "13, 9, unknown key type 9",
        "14, 9, unknown hash 9",
        "40, 9, unknown layout 9",
        "100, 1, byte 100 has no meaning"
    })
    void whatALaterReleaseMightWriteIsRefusedByName(int offset, byte value, String cause) throws IOException {
        byte[] changed = Sample.PLAIN.bytes.clone();
        changed[offset] = value;
        for (Callable<MembershipQuery> reader : readersOf(Sample.PLAIN, withChecksums(changed, Sample.PLAIN))) {
            assertThatThrownBy(reader::call)
                    .isInstanceOf(FilterFormatException.class)
                    .hasMessageContaining(cause);
        }
    }

    @Property(seed = "1", tries = 500)
    void editsAreCaught(@ForAll Sample sample, @ForAll("edits") List<Edit> edits) throws IOException {
        byte[] edited = Edit.applyAll(edits, sample.bytes, sample.bytes.length);
        if (!Arrays.equals(edited, sample.bytes)) {
            assertRefused(readersOf(sample, edited), "edits");
        }
    }

    @Property(seed = "2", tries = 3000)
    void editsUnderValidChecksumsAreRefusedOrGiveAWorkingFilter(
            @ForAll Sample sample, @ForAll("edits") List<Edit> edits, @ForAll @IntRange(max = 4000) int cutAt)
            throws Exception {
        // The header and the first generation's record are where the fields are.
        byte[] forged = withChecksums(Edit.applyAll(edits, sample.bytes, 128 + 64), sample);
        forged = Arrays.copyOf(forged, cutAt % 8 == 7 ? cutAt % forged.length : forged.length);
        for (Callable<MembershipQuery> reader : readersOf(sample, forged)) {
            try (MembershipQuery filter = reader.call()) {
                exercise(filter);
                Statistics.collect("accepted");
            } catch (FilterFormatException e) {
                Statistics.collect("refused");
            }
        }
        Statistics.coverage(coverage -> {
            coverage.check("accepted").percentage(share -> share > 10);
            coverage.check("refused").percentage(share -> share > 10);
        });
    }

    private static void exercise(MembershipQuery query) throws IOException {
        assertThat(query.stats().fillRatio()).isBetween(0.0, 1.0);
        if (query instanceof MembershipFilter filter && filter.spec().keyType() == KeyType.LONG) {
            try {
                filter.add(-1);
            } catch (MemoryLimitException e) {
                // An edited ceiling or key count is the file's to choose.
                return;
            }
            assertThat(filter.mightContain(-1)).isTrue();
            Filters.readFrom(new ByteArrayInputStream(bytesOf(filter))).close();
        }
    }

    @Provide
    Arbitrary<List<Edit>> edits() {
        Arbitrary<Long> values = Arbitraries.oneOf(
                Arbitraries.longs().between(-1, 17),
                Arbitraries.longs(),
                Arbitraries.integers().between(0, 63).map(shift -> 1L << shift),
                Arbitraries.of(Double.NaN, Double.MIN_VALUE, 1e-18, 0.5, 1.0, -0.0)
                        .map(Double::doubleToLongBits));
        return Combinators.combine(
                        Arbitraries.randomValue(random -> random.nextInt(1 << 20)), Arbitraries.of(1, 8), values)
                .as(Edit::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(2);
    }

    private static void assertRefused(List<Callable<MembershipQuery>> readers, String damage) {
        for (Callable<MembershipQuery> reader : readers) {
            assertThat(catchThrowable(reader::call)).as(damage).isInstanceOf(FilterFormatException.class);
        }
    }

    /** The writer comes last, since it changes a file that it accepts. */
    private List<Callable<MembershipQuery>> readersOf(Sample sample, byte[] bytes) throws IOException {
        // Truncating to nothing first would make ext4 flush each version.
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.wrap(bytes));
            channel.truncate(bytes.length);
        }
        List<Callable<MembershipQuery>> readers =
                new ArrayList<>(List.of(streamOf(bytes), () -> Filters.load(file, CLOCK)));
        if (sample.kind == FilterKind.PLAIN) {
            readers.add(() -> BloomFilter.openReadOnly(file));
            readers.add(() -> BloomFilter.openReadWrite(file));
        }
        return readers;
    }

    private static Callable<MembershipQuery> streamOf(byte[] bytes) {
        return () -> Filters.readFrom(new ByteArrayInputStream(bytes), CLOCK);
    }

    private static byte[] withChecksums(byte[] bytes, Sample sample) {
        if (sample.isChain()) {
            putChecksum(bytes, 128, 128 + 60);
        }
        putChecksum(bytes, 0, 124);
        putChecksum(bytes, 128, bytes.length - 8);
        return bytes;
    }

    /** Every checksum of the format stands right after what it covers. */
    static void putChecksum(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        wrap(bytes).putInt(to, (int) crc.getValue());
    }

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Overwrites one byte, or one aligned word. */
    record Edit(int place, int width, long value) {
        static byte[] applyAll(List<Edit> edits, byte[] original, int within) {
            byte[] bytes = original.clone();
            for (Edit edit : edits) {
                int at = edit.place % within / edit.width * edit.width;
                for (int i = 0; i < edit.width; i++) {
                    bytes[at + i] = (byte) (edit.value >>> i * Byte.SIZE);
                }
            }
            return bytes;
        }
    }

    /** Small files. The chains have several generations. */
    enum Sample {
        PLAIN(FilterKind.PLAIN, FilterSpec.ofLongs(20, 0.01)),
        CLASSIC(FilterKind.PLAIN, FilterSpec.classic(KeyType.LONG, 200, 3)),
        COUNTING(FilterKind.COUNTING, FilterSpec.ofLongs(20, 0.01)),
        GROWING(FilterKind.GROWING, FilterSpec.ofLongs(8, 0.01)),
        WINDOWED(FilterKind.WINDOWED, FilterSpec.ofLongs(40, 0.01));

        final FilterKind kind;
        final FilterSpec spec;
        final byte[] bytes;

        Sample(FilterKind kind, FilterSpec spec) {
            this.kind = kind;
            this.spec = spec;
            try (MembershipFilter filter = fill(allocate(kind, spec, CLOCK), 0, 20)) {
                bytes = bytesOf(filter);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }

        boolean isChain() {
            return kind == FilterKind.GROWING || kind == FilterKind.WINDOWED;
        }
    }
}
