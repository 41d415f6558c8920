package io.bloomline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class KeyTest {
    private static final KeyHasher BYTES = FilterSpec.ofBytes(1, 0.5).hasher();
    private static final KeyHasher LONGS = FilterSpec.ofLongs(1, 0.5).hasher();

    private final Key key = BYTES.newKey();

    private String encoding() {
        return HexFormat.of().formatHex(key.bytes(), 0, key.length());
    }

    @Test
    void theEncodingIsTheDocumentedOne() {
        key.put("ab").put(42);
        assertThat(encoding()).isEqualTo("6162" + "82808080" + "aa8080808080808080c0");
        key.clear().put(-1).put("");
        assertThat(encoding()).isEqualTo("ffffffffffffffffffc1" + "80808080");
        key.clear().put(new byte[300]).put(Long.MIN_VALUE + (1L << 56));
        assertThat(encoding()).endsWith("00" + "ac828080" + "808080808080808081c1");
    }

    @Test
    void everyBitOfANumberLandsInItsOwnPlace() {
        for (int bit = 0; bit < 63; bit++) {
            byte[] expected = HexFormat.of().parseHex("808080808080808080c0");
            expected[bit / 7] |= (byte) (1 << bit % 7);
            key.clear().put(1L << bit);
            assertThat(encoding()).isEqualTo(HexFormat.of().formatHex(expected));
        }
    }

    @Test
    void fieldsKeepTheirBoundariesOrderAndTypes() {
        assertThat(List.of(
                        BYTES.hash(key.clear().put("ab").put("c")),
                        BYTES.hash(key.clear().put("a").put("bc")),
                        BYTES.hash(key.clear().put("c").put("ab")),
                        BYTES.hash(key.clear().put("abc")),
                        BYTES.hash(key.clear().put("abc").put("")),
                        BYTES.hash(key.clear().put("").put("abc")),
                        BYTES.hash(key.clear().put("1").put(2)),
                        BYTES.hash(key.clear().put(1).put("2")),
                        BYTES.hash(key.clear().put(1).put(2))))
                .doesNotHaveDuplicates();
    }

    @Test
    void aFieldIsItsBytesInEveryForm() {
        for (String text : List.of("", "a", "Müller of Köln", "订单😀", "x".repeat(5000))) {
            byte[] bytes = text.getBytes(UTF_8);
            ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 1)
                    .put((byte) 7)
                    .put(bytes)
                    .position(1);
            long expected = BYTES.hash(key.clear().put(1).put(bytes));
            assertThat(List.of(
                            BYTES.hash(BYTES.newKey().put(1).put(text)),
                            BYTES.hash(key.clear().put(1).put(new StringBuilder(text))),
                            BYTES.hash(key.clear().put(1).put(direct)),
                            BYTES.hash(key.clear().put(1).put(new UnsafeBuffer(direct), 1, bytes.length))))
                    .containsOnly(expected);
            assertThat(direct.position()).isOne();
        }
    }

    /** By reflection, since the tests are compiled for Java 17. */
    @Test
    @EnabledForJreRange(minVersion = 22)
    void aBufferWhoseArenaWasClosedThrows() throws Exception {
        Class<?> arenaType = Class.forName("java.lang.foreign.Arena");
        ByteBuffer view;
        try (AutoCloseable arena =
                (AutoCloseable) arenaType.getMethod("ofShared").invoke(null)) {
            Method allocate = arenaType.getMethod("allocate", long.class);
            view = (ByteBuffer)
                    allocate.getReturnType().getMethod("asByteBuffer").invoke(allocate.invoke(arena, 8));
        }
        UnsafeBuffer wrapper = new UnsafeBuffer(view);
        assertThatIllegalStateException().isThrownBy(() -> BYTES.hash(view));
        assertThatIllegalStateException().isThrownBy(() -> BYTES.hash(wrapper, 0, 8));
        assertThatIllegalStateException().isThrownBy(() -> key.put(view));
        assertThatIllegalStateException().isThrownBy(() -> key.put(wrapper, 0, 8));
    }

    @Test
    void oneFieldIsThePlainKey() {
        assertThat(BYTES.hash(key.put("Müller"))).isEqualTo(BYTES.hash("Müller"));
        assertThat(LONGS.hash(key.clear().put(42))).isEqualTo(LONGS.hash(42));
    }

    @Test
    void theRememberedHashIsNeverGivenToAnotherWayOfHashing() {
        FilterSpec spec = FilterSpec.ofBytes(1, 0.5);
        key.put("Text");
        for (FilterSpec other : List.of(spec, spec.withSeed(1), spec.fast(), spec.ignoringCase(), spec)) {
            assertThat(other.hasher().hash(key)).isEqualTo(other.hasher().hash("Text"));
        }
        assertThat(BYTES.hash(key.put("more"))).isNotEqualTo(BYTES.hash("Text"));
    }

    @Test
    void ignoringCaseFoldsTextFieldsButNoNumberOrLength() {
        KeyHasher folding = FilterSpec.ofBytes(1, 0.5).ignoringCase().hasher();
        assertThat(folding.hash(key.put("Host").put('A')))
                .isEqualTo(BYTES.hash(key.clear().put("host").put('A')));
        assertThat(folding.hash(key.clear().put(new byte['A']).put(1))).isEqualTo(BYTES.hash(key));
    }

    @Test
    void aKeyThatMeansNothingIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> BYTES.hash(key)).withMessageContaining("no fields");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LONGS.hash(key.put(1).put(2)))
                .withMessageContaining("holds long keys");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LONGS.hash(key.clear().put("1")))
                .withMessageContaining("holds long keys");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> key.put(new byte[1 << 27]))
                .withMessageContaining("128 MiB");
        assertThat(BYTES.hash(key)).isEqualTo(BYTES.hash("1"));
    }
}
