package io.bloomline.offheap.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.Fixtures;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.agrona.concurrent.CachedEpochClock;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins format version 1. A failure here means that users' files have changed their meaning, or that a spec is planned
 * differently. Only in the second case may the files be written anew, with {@code -Dgolden.regenerate}.
 */
class GoldenTest {
    private static final Path FOLDER = Path.of("src/test/resources/golden/v1");
    private static final int KEYS = 200;
    private static final int PROBES = 2000;
    private static final long START = 1_700_000_000_000L;

    /** The keys span 50 seconds of a window of 60. */
    private static final long MILLIS_PER_KEY = 250;

    private static final long END = START + KEYS * MILLIS_PER_KEY;

    @TempDir
    static Path directory;

    static List<Golden> goldens() {
        List<Golden> all = new ArrayList<>();
        for (FilterKind kind : FilterKind.values()) {
            long planned = kind == FilterKind.GROWING ? KEYS / 4 : KEYS;
            for (HashAlgorithm hash : List.of(HashAlgorithm.MIX_64, HashAlgorithm.XXH_64, HashAlgorithm.CITY_64)) {
                // Between them the files have one slice and several, and each hash with and without a seed.
                long seed = kind.ordinal() % 2 == 0 ? 0 : -42;
                all.add(Golden.of(
                        kind, FilterSpec.ofLongs(planned, 0.01).withHash(hash).withSeed(seed), ""));
                if (hash != HashAlgorithm.MIX_64) {
                    all.add(Golden.of(
                            kind,
                            FilterSpec.ofBytes(planned, 1e-5).withHash(hash).withSeed(seed),
                            ""));
                }
            }
        }
        for (KeyType keyType : KeyType.values()) {
            all.add(Golden.of(FilterKind.PLAIN, FilterSpec.classic(keyType, 1999, 5), "-classic"));
        }
        all.add(Golden.of(FilterKind.PLAIN, FilterSpec.ofLongs(KEYS, 1e-9).compact(), "-compact"));
        all.add(Golden.of(FilterKind.PLAIN, FilterSpec.ofLongs(KEYS, 0.01), "-unsealed"));
        return all;
    }

    @BeforeAll
    static void regenerateIfAsked() throws IOException {
        if (Boolean.getBoolean("golden.regenerate")) {
            Files.createDirectories(FOLDER);
            for (Golden golden : goldens()) {
                Files.write(golden.file(), golden.build());
            }
        }
    }

    @Test
    void everyCommittedFileIsTested() throws IOException {
        assertThat(Fixtures.entriesOf(FOLDER))
                .containsExactlyInAnyOrderElementsOf(
                        goldens().stream().map(Golden::file).toList());
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void itIsRebuiltByteForByte(Golden golden) throws IOException {
        assertThat(golden.file()).hasBinaryContent(golden.build());
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void itOpensWhole(Golden golden) throws IOException {
        try (MembershipFilter loaded = golden.load(END)) {
            assertWhole(golden, loaded);
            if (!golden.unsealed()) {
                assertThat(golden.file()).hasBinaryContent(Fixtures.bytesOf(loaded));
            }
        }
        if (golden.kind() == FilterKind.PLAIN) {
            try (MembershipQuery reader = BloomFilter.openReadOnly(golden.file());
                    MembershipQuery writer = BloomFilter.openOrCreate(
                            Files.copy(golden.file(), directory.resolve(golden.name())), golden.spec())) {
                assertWhole(golden, reader);
                assertWhole(golden, writer);
            }
        }
    }

    private static void assertWhole(Golden golden, MembershipQuery filter) {
        assertThat(filter.spec()).isEqualTo(golden.spec());
        assertThat(filter.openedUnsealed()).isEqualTo(golden.unsealed());
        assertThat(IntStream.range(0, KEYS)).allMatch(key -> answerOf(filter, key));
    }

    @ParameterizedTest
    @MethodSource("goldens")
    void aReaderBuiltFromTheSpecificationGivesTheSameAnswers(Golden golden) throws IOException {
        ReferenceReader reference = new ReferenceReader(Files.readAllBytes(golden.file()));
        assertThat(reference.sealed).isEqualTo(!golden.unsealed());
        long lastAdd = END - MILLIS_PER_KEY;
        long window = Fixtures.WINDOW.toMillis();
        long[] times = golden.kind() == FilterKind.WINDOWED
                ? new long[] {START, END, END + window / 2, lastAdd + window, lastAdd + window + 1}
                : new long[] {END};
        for (long time : times) {
            try (MembershipFilter library = golden.load(time)) {
                assertThat(IntStream.range(0, KEYS + PROBES)).allMatch(key -> {
                    byte[] bytes = reference.takesLongs()
                            ? ReferenceReader.bytesOf(key)
                            : textOf(key).getBytes(UTF_8);
                    return reference.mightContain(bytes, time) == answerOf(library, key);
                });
            }
        }
    }

    private static boolean answerOf(MembershipQuery filter, int key) {
        return filter.spec().keyType() == KeyType.LONG ? filter.mightContain(key) : filter.mightContain(textOf(key));
    }

    /** From 1 to 135 bytes, which takes both hashes down every path. */
    private static String textOf(int key) {
        return key + "é".repeat(key % 67);
    }

    record Golden(String name, FilterKind kind, FilterSpec spec) {
        static Golden of(FilterKind kind, FilterSpec spec, String variant) {
            String name = kind + "-" + spec.keyType() + "-" + spec.hash().name().replace("_", "") + variant;
            return new Golden(name.toLowerCase(Locale.ROOT) + ".bloom", kind, spec);
        }

        Path file() {
            return FOLDER.resolve(name);
        }

        boolean unsealed() {
            return name.contains("unsealed");
        }

        MembershipFilter load(long time) throws IOException {
            return kind == FilterKind.WINDOWED ? WindowedBloomFilter.load(file(), () -> time) : Filters.load(file());
        }

        byte[] build() throws IOException {
            CachedEpochClock clock = new CachedEpochClock();
            Path mapped = directory.resolve("mapped");
            Files.deleteIfExists(mapped);
            try (MembershipFilter filter =
                    unsealed() ? BloomFilter.openOrCreate(mapped, spec) : Fixtures.allocate(kind, spec, clock)) {
                for (int key = 0; key < KEYS; key++) {
                    clock.update(START + key * MILLIS_PER_KEY);
                    if (spec.keyType() == KeyType.LONG) {
                        filter.add(key);
                    } else {
                        filter.add(textOf(key));
                    }
                }
                return unsealed() ? Files.readAllBytes(mapped) : Fixtures.bytesOf(filter);
            }
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
