package io.bloomline.offheap.format;

import static io.bloomline.offheap.format.Golden.END;
import static io.bloomline.offheap.format.Golden.KEYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterKind;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.Fixtures;
import io.bloomline.offheap.WindowedBloomFilter;
import io.bloomline.offheap.format.Golden.Trait;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins format version 1. A failure here means that users' files have changed their meaning, or that a spec no longer
 * gives the file that it gave. Mend the code, and never the files.
 */
class GoldenTest {
    private static final int PROBES = 2000;

    /** Where the writer of a mapped window keeps a random number, in the seal. */
    private static final int WRITERS_MARK = 128 + 20_352;

    @TempDir
    Path directory;

    static List<Golden> goldens() {
        return Golden.all();
    }

    static Stream<Golden> mappable() {
        return goldens().stream()
                .filter(golden -> golden.kind() == FilterKind.PLAIN || golden.kind() == FilterKind.WINDOWED);
    }

    static Stream<Golden> leftByAWindowsWriter() {
        return goldens().stream().filter(golden -> golden.is(Trait.MAPPED) && golden.is(Trait.UNSEALED));
    }

    static Stream<Golden> withHighCounts() {
        return goldens().stream().filter(golden -> golden.is(Trait.HIGH_COUNTS));
    }

    @Test
    void everyCommittedFileIsTestedAndEveryKindCodeHasOne() throws IOException {
        List<Path> files = new ArrayList<>(Fixtures.entriesOf(Golden.FIRST_RELEASE));
        files.addAll(Fixtures.entriesOf(Golden.SECOND_RELEASE));
        assertThat(files)
                .containsExactlyInAnyOrderElementsOf(
                        goldens().stream().map(Golden::file).toList());
        List<Integer> kinds = new ArrayList<>();
        for (Path file : files) {
            kinds.add(referenceOf(file).kind);
        }
        assertThat(kinds).containsOnly(1, 2, 3, 4, 5, 6, 7, 8);
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void itIsRebuiltByteForByte(Golden golden) throws IOException {
        byte[] rebuilt = golden.build(directory.resolve("mapped"));
        if (golden.is(Trait.MAPPED) && golden.is(Trait.UNSEALED)) {
            System.arraycopy(Files.readAllBytes(golden.file()), WRITERS_MARK, rebuilt, WRITERS_MARK, Integer.BYTES);
        }
        assertThat(golden.file()).hasBinaryContent(rebuilt);
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void itOpensWhole(Golden golden) throws IOException {
        try (MembershipFilter loaded = Filters.load(golden.file(), () -> END)) {
            assertWhole(golden, loaded);
            if (!golden.is(Trait.UNSEALED) && !golden.is(Trait.MAPPED)) {
                assertThat(golden.file()).hasBinaryContent(Fixtures.bytesOf(loaded));
            }
        }
        if (golden.kind() == FilterKind.PLAIN || golden.is(Trait.MAPPED)) {
            try (MembershipQuery reader = golden.is(Trait.MAPPED)
                    ? WindowedBloomFilter.openReadOnly(golden.file(), () -> END)
                    : BloomFilter.openReadOnly(golden.file())) {
                assertWhole(golden, reader);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("mappable")
    void aWriterTakesItOverAndSealsIt(Golden golden) throws IOException {
        Path copy = Files.copy(golden.file(), directory.resolve("copy"));
        try (MembershipQuery writer = golden.map(copy, () -> END)) {
            assertWhole(golden, writer);
        }
        ReferenceReader reference = referenceOf(copy);
        assertThat(reference.sealed).isTrue();
        assertThat(IntStream.range(0, KEYS)).allMatch(key -> reference.mightContain(golden.bytesOf(key), END));
    }

    private static void assertWhole(Golden golden, MembershipQuery filter) {
        assertThat(filter.spec()).isEqualTo(golden.spec());
        assertThat(filter.openedUnsealed()).isEqualTo(golden.is(Trait.UNSEALED));
        assertThat(IntStream.range(0, KEYS)).allMatch(key -> golden.isFoundBy(filter, key));
        if (filter instanceof WindowedBloomFilter window) {
            assertThat(window.renewsOnRepeat()).isEqualTo(!golden.is(Trait.NO_RENEWAL));
        }
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void aReaderBuiltFromTheSpecificationGivesTheSameAnswers(Golden golden) throws IOException {
        assertSameAnswers(golden, golden.file());
    }

    @ParameterizedTest
    @MethodSource("leftByAWindowsWriter")
    void bothReadersTakeTheNewestWholeTable(Golden golden) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(golden.file())).order(ByteOrder.LITTLE_ENDIAN);
        long version = bytes.getLong(128);
        bytes.putLong(128, version - 1);
        assertSameAnswers(golden, Files.write(directory.resolve("died after the table"), bytes.array()));

        int firstEntry = 4096 + 8192 * (int) (version % 2) + 64;
        bytes.putLong(firstEntry, 0);
        assertSameAnswers(golden, Files.write(directory.resolve("died within the table"), bytes.array()));
    }

    private static void assertSameAnswers(Golden golden, Path file) throws IOException {
        ReferenceReader reference = referenceOf(file);
        assertThat(reference.sealed).isEqualTo(!golden.is(Trait.UNSEALED));
        long lastAdd = END - Golden.MILLIS_PER_KEY;
        long window = Fixtures.WINDOW.toMillis();
        long[] times = golden.kind() == FilterKind.WINDOWED
                ? new long[] {Golden.START, END, END + window / 2, lastAdd + window, lastAdd + window + 1}
                : new long[] {END};
        for (long time : times) {
            try (MembershipFilter library = Filters.load(file, () -> time)) {
                assertThat(IntStream.range(0, KEYS + PROBES))
                        .allMatch(key ->
                                reference.mightContain(golden.bytesOf(key), time) == golden.isFoundBy(library, key));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("withHighCounts")
    void highCountsAreKeptExactly(Golden golden) throws IOException {
        ReferenceReader reference = referenceOf(golden.file());
        try (CountingBloomFilter filter = CountingBloomFilter.load(golden.file())) {
            assertThat(IntStream.range(0, KEYS + PROBES))
                    .allMatch(key -> filter.countAtMost(key) == reference.count(golden.bytesOf(key)));
            for (int key = 0; key < KEYS; key++) {
                for (int i = 0; i < golden.timesAdded(key); i++) {
                    assertThat(filter.remove(key)).isTrue();
                }
            }
            assertThat(filter.stats().fillRatio()).isZero();
        }
    }

    private static ReferenceReader referenceOf(Path file) throws IOException {
        return new ReferenceReader(Files.readAllBytes(file));
    }
}
