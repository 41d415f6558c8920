package io.bloomline.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyHasher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyHasherTest {
    private static final FilterSpec BYTES = FilterSpec.ofBytes(1, 0.5);
    private static final KeyHasher HASHER = BYTES.hasher();

    @Test
    void theDefaultIsXxh64WithSeedZero() {
        assertThat(HASHER.hash("")).isEqualTo(0xEF46DB3751D8E999L);
        assertThat(HASHER.hash("abc")).isEqualTo(0x44BC2CF5AD770999L);
    }

    /** The characters lie on every boundary of UTF-8, with lone and paired surrogates among them. */
    @Property(seed = "3", tries = 2000)
    void textHashesAsTheJdkEncodesIt(@ForAll long seed, @ForAll @IntRange(max = 300) int length) {
        char[] edges = {0, 'a', 0x7F, 0x80, 0xFF, 0x100, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xFFFF};
        Random random = new Random(seed);
        int variety = 1 + random.nextInt(edges.length);
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = edges[random.nextInt(variety)];
        }
        String text = new String(chars);
        long expected = HASHER.hash(text.getBytes(UTF_8));
        assertThat(HASHER.hash(text)).isEqualTo(expected);
        assertThat(HASHER.hash(CharBuffer.wrap(chars))).isEqualTo(expected);
        assertThat(HASHER.hash(new StringBuilder(text))).isEqualTo(expected);
    }

    @Test
    void theAsciiPathNoticesOneLatinLetterAnywhere() {
        for (int length = 1; length < 140; length++) {
            assertThat(AsciiStrings.bytesOf("a".repeat(length))).hasSize(length);
            for (int at = 0; at < length; at++) {
                String text = "a".repeat(at) + "é" + "a".repeat(length - at - 1);
                assertThat(HASHER.hash(text))
                        .isEqualTo(HASHER.hash(text.getBytes(UTF_8)))
                        .isEqualTo(HASHER.hash(new StringBuilder(text)));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"XXH_64", "CITY_64", "RAPID_64"})
    void aLongHashesAsItsLittleEndianBytes(HashAlgorithm hash) {
        for (long seed : new long[] {0, 42}) {
            byte[] bytes = ByteBuffer.allocate(8)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(0x0102030405060708L)
                    .array();
            assertThat(FilterSpec.ofLongs(1, 0.5)
                            .withHash(hash)
                            .withSeed(seed)
                            .hasher()
                            .hash(0x0102030405060708L))
                    .isEqualTo(BYTES.withHash(hash).withSeed(seed).hasher().hash(bytes));
        }
    }

    @Test
    void hashingMovesNoBuffer() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(10).position(2).limit(7);
        assertThat(HASHER.hash(buffer)).isEqualTo(HASHER.hash(new byte[5]));
        assertThat(new int[] {buffer.position(), buffer.limit()}).containsExactly(2, 7);
    }

    @Test
    void aBuilderIsReadOnlyUpToItsLength() {
        StringBuilder builder = new StringBuilder("more than eight, é");
        builder.setLength(15);
        assertThat(HASHER.hash(builder)).isEqualTo(HASHER.hash("more than eight"));
        // Once it has held a wide character, a builder keeps two bytes for each.
        builder.append('订').setLength(15);
        assertThat(HASHER.hash(builder)).isEqualTo(HASHER.hash("more than eight"));
    }

    @ParameterizedTest
    @EnumSource(names = {"XXH_64", "CITY_64", "RAPID_64"})
    void aPairHashesAsItsBigEndianBytes(HashAlgorithm hash) {
        for (FilterSpec spec :
                List.of(BYTES.withHash(hash), BYTES.withHash(hash).ignoringCase())) {
            byte[] bytes = ByteBuffer.allocate(16).putLong('A').putLong(-7).array();
            assertThat(spec.hasher().hash('A', -7)).isEqualTo(spec.hasher().hash(bytes));
        }
    }

    /** Every byte value turns up, on both sides of the size at which the scratch changes. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 8, 9, 31, 4096, 4097})
    void ignoringCaseLowersTheLettersAToZAndNothingElse(int length) {
        KeyHasher folding = BYTES.ignoringCase().hasher();
        Random random = new Random(length);
        for (int round = 0; round < 1000; round++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            byte[] lowered = bytes.clone();
            for (int i = 0; i < length; i++) {
                lowered[i] += (byte) (bytes[i] >= 'A' && bytes[i] <= 'Z' ? 'a' - 'A' : 0);
            }
            assertThat(folding.hash(bytes)).isEqualTo(HASHER.hash(lowered));
        }
    }
}
