package io.bloomline.offheap.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.Key;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The vectors in docs/format.md are what both the library and the reference reader compute. */
class TestVectorsTest {
    private static final long KEY = 42;

    private static void assertDocumented(List<String> lines) throws IOException {
        assertThat(Files.readString(Path.of("../docs/format.md"))).contains(String.join("\n", lines));
    }

    @Test
    void mixersAndPatterns() throws IOException {
        assertThat(Mixer.mix(1)).isEqualTo(ReferenceReader.mix(1));
        assertThat(Mixer.next(1)).isEqualTo(ReferenceReader.next(1));
        List<String> rows = new ArrayList<>();
        rows.add("| `mix(1)` | `%016x` |".formatted(Mixer.mix(1)));
        rows.add("| `next(1)` | `%016x` |".formatted(Mixer.next(1)));
        for (int[] at : new int[][] {{1, 0}, {3, 0}, {8, 1023}}) {
            rows.add("| `pattern[%d][%d]` | `%016x` |".formatted(at[0], at[1], ReferenceReader.PATTERNS[at[0]][at[1]]));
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
                        .isEqualTo(ReferenceReader.hash(hash.ordinal() + 1, seed, ReferenceReader.bytesOf(KEY)));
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
        assertThat(value).isEqualTo(ReferenceReader.hash(hash.ordinal() + 1, seed, text.getBytes(UTF_8)));
        return "`%016x`".formatted(value);
    }

    @Test
    void positions() throws IOException {
        assertDocumented(List.of(
                positionsIn(new LineLayout(1, 3, 1), new ReferenceReader.Geometry(1, 1, 3, 1)),
                positionsIn(new LineLayout(2, 2, 1000), new ReferenceReader.Geometry(1, 2, 2, 1000)),
                positionsIn(new ClassicLayout(1000, 4), new ReferenceReader.Geometry(2, 4, 0, 1000)),
                countersIn(new CounterLayout(2, 1000), new ReferenceReader.Geometry(3, 2, 0, 1000)),
                positionsIn(new WordLayout(2, 3, 1000), new ReferenceReader.Geometry(4, 2, 3, 1000))));
    }

    private static String positionsIn(Layout layout, ReferenceReader.Geometry geometry) throws IOException {
        StringBuilder bits = new StringBuilder();
        try (BloomFilter filter = withKey(layout)) {
            filter.dumpBits(bits);
        }
        return rowOf(LongStream.range(0, bits.length()).filter(bit -> bits.charAt((int) bit) == '1'), geometry);
    }

    private static String countersIn(CounterLayout layout, ReferenceReader.Geometry geometry) {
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

    private static String rowOf(LongStream inUse, ReferenceReader.Geometry geometry) {
        List<Long> positions = geometry.positions(ReferenceReader.hash(1, 0, ReferenceReader.bytesOf(KEY)));
        assertThat(inUse).containsExactlyInAnyOrderElementsOf(positions);
        return "| %d | %d | %d | %d | %s |"
                .formatted(
                        geometry.layout(),
                        geometry.probes(),
                        geometry.bitsPerWord(),
                        geometry.length(),
                        positions.stream().map(Object::toString).collect(Collectors.joining(", ")));
    }

    @Test
    void theReferenceReaderAnswersAlikeForKeysOfSeveralFieldsInAFastFilterThatIgnoresCase() throws IOException {
        try (BloomFilter filter =
                BloomFilter.allocate(FilterSpec.ofBytes(200, 0.01).fast().ignoringCase())) {
            Key key = filter.newKey();
            IntStream.range(0, 200).forEach(i -> filter.add(key.clear().put(-i).put("Az".repeat(i))));
            ReferenceReader reader = new ReferenceReader(Fixtures.bytesOf(filter));
            for (long i = 0; i < 2000; i++) {
                String text = "aZ".repeat((int) i);
                assertThat(reader.mightContain(ReferenceReader.bytesOfFields(-i, text.getBytes(UTF_8)), 0))
                        .isEqualTo(i < 200
                                || filter.mightContain(key.clear().put(-i).put(text)));
            }
        }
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
