package io.bloomline.offheap.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.Key;
import io.bloomline.KeyHasher;
import io.bloomline.hash.Mixer;
import io.bloomline.layout.ClassicLayout;
import io.bloomline.layout.CounterLayout;
import io.bloomline.layout.Layout;
import io.bloomline.layout.LineLayout;
import io.bloomline.layout.WordLayout;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Fixtures;
import io.bloomline.offheap.memory.Allocator;
import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The vectors in docs/format.md are what both the library and the reference reader compute. */
class TestVectorsTest {
    private static final long KEY = 42;

    private static void assertDocumented(List<String> lines) throws IOException {
        assertThat(Files.readString(Path.of("../docs/format.md"))).contains(String.join("\n", lines));
    }

    @Test
    void mixersAndPatterns() throws IOException {
        assertThat(Mixer.mix(1)).isEqualTo(ReferenceHashing.mix(1));
        assertThat(Mixer.next(1)).isEqualTo(ReferenceHashing.next(1));
        List<String> rows = new ArrayList<>();
        rows.add("| `mix(1)` | `%016x` |".formatted(Mixer.mix(1)));
        rows.add("| `next(1)` | `%016x` |".formatted(Mixer.next(1)));
        for (int[] at : new int[][] {{1, 0}, {3, 0}, {8, 1023}}) {
            rows.add("| `pattern[%d][%d]` | `%016x` |"
                    .formatted(at[0], at[1], ReferenceGeometry.PATTERNS[at[0]][at[1]]));
        }
        assertDocumented(rows);
    }

    @Test
    void hashes() throws IOException {
        List<String> rows = new ArrayList<>();
        for (HashAlgorithm hash : HashAlgorithm.values()) {
            for (long seed : new long[] {0, 7}) {
                long ofLong = FilterSpec.ofLongs(1, 0.01)
                        .withHash(hash)
                        .withSeed(seed)
                        .hasher()
                        .hash(KEY);
                assertThat(ofLong)
                        .isEqualTo(ReferenceHashing.hash(hash.ordinal() + 1, seed, ReferenceHashing.bytesOf(KEY)));
                rows.add("| %s | %d | `%016x` | %s | %s |"
                        .formatted(hash, seed, ofLong, hashOf("", hash, seed), hashOf("Müller", hash, seed)));
            }
        }
        assertDocumented(rows);
    }

    private static String hashOf(String text, HashAlgorithm hash, long seed) {
        if (hash == HashAlgorithm.MIX_64) {
            return "-";
        }
        long value = FilterSpec.ofBytes(1, 0.01)
                .withHash(hash)
                .withSeed(seed)
                .hasher()
                .hash(text);
        assertThat(value).isEqualTo(ReferenceHashing.hash(hash.ordinal() + 1, seed, text.getBytes(UTF_8)));
        return "`%016x`".formatted(value);
    }

    @Test
    void positions() throws IOException {
        assertDocumented(List.of(
                positionsIn(new LineLayout(1, 3, 1), new ReferenceGeometry(1, 1, 3, 1)),
                positionsIn(new LineLayout(2, 2, 1000), new ReferenceGeometry(1, 2, 2, 1000)),
                positionsIn(new ClassicLayout(1000, 4), new ReferenceGeometry(2, 4, 0, 1000)),
                countersIn(new CounterLayout(2, 1000), new ReferenceGeometry(3, 2, 0, 1000)),
                positionsIn(new WordLayout(2, 3, 1000), new ReferenceGeometry(4, 2, 3, 1000))));
    }

    private static String positionsIn(Layout layout, ReferenceGeometry geometry) throws IOException {
        StringBuilder bits = new StringBuilder();
        try (BloomFilter filter = withKey(layout)) {
            filter.dumpBits(bits);
        }
        return rowOf(LongStream.range(0, bits.length()).filter(bit -> bits.charAt((int) bit) == '1'), geometry);
    }

    private static String countersIn(CounterLayout layout, ReferenceGeometry geometry) {
        byte[] counters = new byte[(int) layout.sizeInBytes()];
        Allocator allocator = new Allocator(IllegalStateException::new);
        Memory memory = allocator.zeroed(counters.length);
        layout.kernel(memory, allocator::zeroed)
                .add(FilterSpec.ofLongs(1, 0.01).hasher().hash(KEY));
        memory.read(0, counters, counters.length);
        return rowOf(
                LongStream.range(0, layout.bits()).filter(at -> (counters[(int) at / 2] >> 4 * (at % 2) & 15) != 0),
                geometry);
    }

    private static String rowOf(LongStream inUse, ReferenceGeometry geometry) {
        List<Long> positions = geometry.positions(ReferenceHashing.hash(1, 0, ReferenceHashing.bytesOf(KEY)));
        assertThat(inUse).containsExactlyInAnyOrderElementsOf(positions);
        return "| %d | %d | %d | %d | %s |"
                .formatted(
                        geometry.layout(),
                        geometry.probes(),
                        geometry.bitsPerWord(),
                        geometry.length(),
                        positions.stream().map(Object::toString).collect(Collectors.joining(", ")));
    }

    @ParameterizedTest
    @EnumSource(names = "MIX_64", mode = EnumSource.Mode.EXCLUDE)
    void keysOfEveryLengthHashAsThePageSays(HashAlgorithm hash) {
        FilterSpec spec = FilterSpec.ofBytes(1, 0.01).withHash(hash).withSeed(-42);
        Random random = new Random(1);
        for (int length = 0; length <= 500; length++) {
            byte[] key = new byte[length];
            random.nextBytes(key);
            assertThat(spec.hasher().hash(key)).isEqualTo(ReferenceHashing.hash(hash.ordinal() + 1, -42, key));
            assertThat(spec.ignoringCase().hasher().hash(key))
                    .isEqualTo(ReferenceHashing.hash(hash.ordinal() + 1, -42, ReferenceHashing.lowerCase(key)));
        }
    }

    @Test
    void keysOfSeveralFields() throws IOException {
        KeyHasher hasher = FilterSpec.ofBytes(1, 0.01).hasher();
        byte[] text = "Ab".getBytes(UTF_8);
        assertThat(hasher.hash(hasher.newKey().put("Ab"))).isEqualTo(hasher.hash(text));
        assertDocumented(List.of(
                encodingOf("The long 300", hasher, hasher.newKey().put(300), 300L),
                encodingOf(
                        "`Ab`, then the long -2",
                        hasher,
                        hasher.newKey().put("Ab").put(-2),
                        text,
                        -2L),
                encodingOf(
                        "The empty text, then `Ab`",
                        hasher,
                        hasher.newKey().put("").put(text),
                        new byte[0],
                        text)));
    }

    private static String encodingOf(String name, KeyHasher hasher, Key key, Object... fields) {
        byte[] bytes = ReferenceHashing.bytesOfFields(fields);
        assertThat(hasher.hash(key)).isEqualTo(hasher.hash(bytes));
        return "| %s | `%s` |".formatted(name, HexFormat.ofDelimiter(" ").formatHex(bytes));
    }

    @Test
    void ignoringCaseAlsoFoldsAPairOfLongs() {
        FilterSpec spec = FilterSpec.ofBytes(1, 0.01);
        assertThat(spec.ignoringCase().hasher().hash(0x4041_5A5B_0000_0001L, 0x42))
                .isEqualTo(spec.hasher().hash(HexFormat.of().parseHex("40617a5b000000010000000000000062")));
    }

    @Test
    void wholeFile() throws IOException {
        try (BloomFilter filter = withKey(new LineLayout(1, 3, 1))) {
            byte[] file = Fixtures.bytesOf(filter);
            assertDocumented(IntStream.iterate(0, at -> at < file.length, at -> at + 16)
                    .mapToObj(at -> "%3d  %s"
                            .formatted(
                                    at, HexFormat.ofDelimiter(" ").formatHex(file, at, Math.min(at + 16, file.length))))
                    .toList());
        }
    }

    private static BloomFilter withKey(Layout layout) {
        byte[] bytes = FilterSpec.ofLongs(10, 0.01).toBytes();
        layout.encode(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), bytes.length - 16);
        FilterSpec spec = FilterSpec.fromBytes(bytes);
        return Fixtures.fill(BloomFilter.allocate(spec), KEY, KEY + 1);
    }
}
