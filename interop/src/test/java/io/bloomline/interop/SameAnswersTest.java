package io.bloomline.interop;

import static io.bloomline.interop.Peers.bytesOf;
import static io.bloomline.interop.Peers.streamOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.util.sketch.BloomFilter.Version;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each filter is written by its real library, and must give that library's answer for every key. */
class SameAnswersTest {
    private static final int HELD = 2000;
    private static final List<Long> LONGS = keys(Random::nextLong);
    private static final List<Integer> INTS = keys(Random::nextInt);
    private static final List<String> TEXTS = keys(SameAnswersTest::text);
    private static final List<byte[]> ARRAYS = keys(random -> {
        byte[] key = new byte[random.nextInt(70)];
        random.nextBytes(key);
        return key;
    });

    private static <T> List<T> keys(Function<Random, T> maker) {
        Random random = new Random(16);
        return Stream.generate(() -> maker.apply(random)).limit(10 * HELD).toList();
    }

    /** ASCII, Latin-1, or any UTF-16 units, lone surrogates included. */
    private static String text(Random random) {
        int bound = List.of(0x80, 0x100, 0x10000).get(random.nextInt(3));
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(40), 0, bound).forEach(unit -> text.append((char) unit));
        return text.toString();
    }

    /** The rates give 1, 2, 3, 4, 7 and 100 hashes. */
    @ParameterizedTest
    @CsvSource({"1, 0.5", "1, 0.2", "1, 0.1", "1, 0.05", "1, 0.01", "1, 1e-30", "0, 0.2", "0, 0.01"})
    void guavaWithEveryFunnel(byte strategy, double rate) throws IOException {
        Guava guava = new Guava(strategy, rate);
        guava.compare(Funnels.longFunnel(), GuavaKeys.LONG, LONGS, MembershipQuery::mightContain);
        guava.compare(Funnels.integerFunnel(), GuavaKeys.INT, INTS, MembershipQuery::mightContain);
        guava.compare(Funnels.byteArrayFunnel(), GuavaKeys.BYTES, ARRAYS, MembershipQuery::mightContain);
        guava.compare(Funnels.stringFunnel(UTF_8), GuavaKeys.BYTES, TEXTS, MembershipQuery::mightContain);
        guava.compare(Funnels.unencodedCharsFunnel(), GuavaKeys.UTF_16, TEXTS, MembershipQuery::mightContain);

        Funnel<Long> own = (key, sink) -> sink.putInt(7).putLong(key);
        ByteBuffer bytes =
                ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN).putInt(0, 7);
        guava.compare(own, GuavaKeys.BYTES, LONGS, (ours, key) -> ours.mightContain(bytes.putLong(4, key)));
    }

    private record Guava(byte strategy, double rate) {
        <T> void compare(
                Funnel<? super T> funnel, GuavaKeys encoding, List<T> keys, BiPredicate<MembershipQuery, T> ask)
                throws IOException {
            // Guava creates only strategy 1, but goes on with the strategy of a filter that it reads.
            byte[] empty = bytesOf(BloomFilter.create(funnel, HELD, rate));
            empty[0] = strategy;
            BloomFilter<T> theirs = BloomFilter.readFrom(streamOf(empty), funnel);
            keys.subList(0, HELD).forEach(theirs::put);
            try (MembershipQuery ours = ForeignFilters.readGuava(streamOf(bytesOf(theirs)), encoding)) {
                assertSame(keys, theirs::mightContain, key -> ask.test(ours, key));
                assertThat(ours.stats().falsePositiveRate()).isEqualTo(theirs.expectedFpp());
                assertThat(ours.stats().estimatedKeys()).isEqualTo(theirs.approximateElementCount());
                assertThat(ours.stats().overCapacity()).isFalse();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"V1, 0", "V2, 0", "V2, -77"})
    void sparkWithEveryKeyType(Version version, int seed) throws IOException {
        Spark spark = new Spark(version, seed, 7 * HELD);
        spark.compare(KeyType.LONG, LONGS, MembershipQuery::mightContain);
        spark.compare(KeyType.LONG, INTS, MembershipQuery::mightContain);
        spark.compare(KeyType.BYTES, ARRAYS, MembershipQuery::mightContain);
        spark.compare(KeyType.BYTES, TEXTS, MembershipQuery::mightContain);
    }

    private record Spark(Version version, int seed, long bits) {
        <T> void compare(KeyType keyType, List<T> keys, BiPredicate<MembershipQuery, T> ask) throws IOException {
            var theirs = org.apache.spark.util.sketch.BloomFilter.create(version, HELD, bits, seed);
            keys.subList(0, HELD).forEach(theirs::put);
            try (MembershipQuery ours = ForeignFilters.readSpark(streamOf(bytesOf(theirs)), keyType)) {
                assertSame(keys, theirs::mightContain, key -> ask.test(ours, key));
            }
        }
    }

    @Test
    void aBodyThatIsReadInSeveralStepsArrivesWhole() throws IOException {
        // Also thousands of hashes, which Spark chooses when it is given many bits for few keys.
        new Spark(Version.V2, 0, 17_000_001).compare(KeyType.LONG, LONGS, MembershipQuery::mightContain);
    }

    @Tag("large")
    @ParameterizedTest
    @EnumSource(Version.class)
    void sparkPastTwoToThe32Bits(Version version, @TempDir Path folder) throws IOException {
        var theirs = org.apache.spark.util.sketch.BloomFilter.create(version, 500_000_000, 5_000_000_000L, 0);
        LONGS.subList(0, HELD).forEach(theirs::put);
        Path file = folder.resolve("large");
        try (var out = new BufferedOutputStream(Files.newOutputStream(file))) {
            theirs.writeTo(out);
        }
        try (MembershipQuery ours = ForeignFilters.readSpark(file, KeyType.LONG)) {
            assertSame(LONGS, theirs::mightContain, ours::mightContain);
        }
    }

    @ParameterizedTest
    @CsvSource({"plain.bloom, plain.found", "with-data.bloom, plain.found", "gzipped.bloom, gzipped.found"})
    void dcso(String file, String falsePositives) throws IOException {
        try (InputStream in = Files.newInputStream(Peers.DCSO.resolve(file));
                MembershipQuery ours = ForeignFilters.readDcso(in)) {
            assertThat(dcsoKeys(0, 1000)).allMatch(ours::mightContain);
            assertThat(dcsoKeys(1000, 10_000).filter(ours::mightContain))
                    .isNotEmpty()
                    .containsExactlyElementsOf(Files.readAllLines(Peers.DCSO.resolve(falsePositives)));
            assertThat(ours.stats().overCapacity()).isFalse();
            assertThat(in.read()).as("the stream is open, and at its end").isEqualTo(-1);
        }
    }

    private static Stream<String> dcsoKeys(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "Müller-" + i);
    }

    private static <T> void assertSame(List<T> keys, Predicate<T> theirs, Predicate<T> ours) {
        assertThat(keys.stream().filter(key -> theirs.test(key) != ours.test(key)))
                .isEmpty();
        assertThat(keys.stream().filter(ours).count()).isBetween((long) HELD, keys.size() - 1L);
    }
}
