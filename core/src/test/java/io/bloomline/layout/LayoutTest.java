package io.bloomline.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.KeyHasher;
import io.bloomline.hash.Mixer;
import io.bloomline.spec.Specs;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
    /** 2% is five standard errors of a sixteenth's share: significance level 1e-5 for each case. */
    @ParameterizedTest
    @CsvSource({
        "2000000000,1e-2,false",
        "10000000000,1e-2,false",
        "10000000000,1e-6,false",
        "200000000000,1e-2,false",
        "10000000000,1e-6,true",
        "2800000000,1e-2,true"
    })
    void hugeFiltersLoadEvenly(long keys, double rate, boolean fast) {
        FilterSpec spec = FilterSpec.ofLongs(keys, rate);
        Layout layout = Specs.layout(fast ? spec.fast() : spec);
        KeyHasher hasher = spec.hasher();
        long[] bySixteenth = new long[16];
        long[] byLowBits = new long[16];
        for (long key = 0; key < 1_000_000; key++) {
            long hash = hasher.hash(key);
            for (int step = 0; step < layout.linesPerKey(); step++, hash = Mixer.next(hash)) {
                long offset = layout.lineOffset(step, hash);
                bySixteenth[(int) (offset * 16 / layout.sizeInBytes())]++;
                byLowBits[(int) (offset / 64 % 16)]++;
            }
        }
        for (int i = 0; i < 16; i++) {
            assertThat(bySixteenth[i]).isCloseTo(62_500L * layout.linesPerKey(), withinPercentage(2));
            assertThat(byLowBits[i]).isCloseTo(62_500L * layout.linesPerKey(), withinPercentage(2));
        }
    }

    @Test
    void theExtremeHashesStayInsideTheSlice() {
        for (long lines : new long[] {1, 3, MaskLayout.MAX_LINES_PER_SLICE}) {
            assertThat(new LineLayout(1, 1, lines).lineOffset(0, 0)).isZero();
            assertThat(new LineLayout(1, 1, lines).lineOffset(0, -1)).isEqualTo((lines - 1) * 64);
        }
        for (long lines : new long[] {1, 3, WordLayout.MAX_LINES}) {
            assertThat(new WordLayout(1, 1, lines).positions(0)[0]).isBetween(0L, 63L);
            assertThat(new WordLayout(1, 1, lines).positions(-1)[0]).isBetween(lines * 512 - 64, lines * 512 - 1);
        }
    }

    @Test
    void aKeyTakesDistinctBitsOfOneWordOrOfOneInEachHalf() {
        for (int bits = 1; bits <= MaskLayout.MAX_BITS_PER_WORD; bits++) {
            for (long hash : new Random(bits).longs(1000).toArray()) {
                long[] inLine = new LineLayout(1, bits, 1).positions(hash);
                assertThat(inLine).hasSize(2 * bits).doesNotHaveDuplicates();
                assertThat(inLine[0] / 64).isEqualTo(inLine[bits - 1] / 64).isLessThan(4);
                assertThat(inLine[bits] / 64)
                        .isEqualTo(inLine[2 * bits - 1] / 64)
                        .isBetween(4L, 7L);
                long[] inWord = new WordLayout(1, bits, 1).positions(hash);
                assertThat(inWord).hasSize(bits).doesNotHaveDuplicates();
                assertThat(inWord[0] / 64).isEqualTo(inWord[bits - 1] / 64);
            }
        }
    }

    @Test
    void everyLayoutIsReadBackAndAnUnknownOneIsRefused() {
        for (Layout layout : List.of(
                new LineLayout(2, 3, 5), new WordLayout(2, 3, 5), new ClassicLayout(9, 2), new CounterLayout(2, 5))) {
            ByteBuffer bytes = ByteBuffer.allocate(Geometry.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            layout.encode(bytes, 0);
            assertThat(Layout.decode(bytes, 0, Layout.class)).isEqualTo(layout);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Layout.decode(bytes.put(0, (byte) 200), 0, Layout.class))
                    .withMessage("unknown layout 200");
        }
    }
}
