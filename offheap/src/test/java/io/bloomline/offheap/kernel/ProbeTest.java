package io.bloomline.offheap.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.hash.KeyHasher;
import io.bloomline.hash.Mixer;
import io.bloomline.sizing.LineLayout;
import io.bloomline.sizing.Plan;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    /** 2% is five standard errors of a sixteenth's share: significance level 1e-5 for each case. */
    @ParameterizedTest
    @CsvSource({"2000000000,1e-2", "10000000000,1e-2", "10000000000,1e-6", "200000000000,1e-2"})
    void hugeFiltersLoadEvenly(long keys, double rate) {
        Plan spec = Plan.of(FilterSpec.ofLongs(keys, rate));
        LineLayout layout = (LineLayout) spec.layout();
        KeyHasher hasher = new KeyHasher(spec);
        long[] bySixteenth = new long[16];
        long[] byLowBits = new long[16];
        for (long key = 0; key < 1_000_000; key++) {
            long hash = hasher.hash(key);
            for (int slice = 0; slice < layout.slices(); slice++, hash = Mixer.next(hash)) {
                long offset = slice * layout.linesPerSlice() * 64 + Probe.lineOffset(hash, layout.linesPerSlice());
                bySixteenth[(int) (offset * 16 / layout.sizeInBytes())]++;
                byLowBits[(int) (offset / 64 % 16)]++;
            }
        }
        for (int i = 0; i < 16; i++) {
            assertThat(bySixteenth[i]).isCloseTo(62_500L * layout.slices(), withinPercentage(2));
            assertThat(byLowBits[i]).isCloseTo(62_500L * layout.slices(), withinPercentage(2));
        }
    }

    @Test
    void theExtremeHashesStayInsideTheSlice() {
        for (long lines : new long[] {1, 3, LineLayout.MAX_LINES_PER_SLICE}) {
            assertThat(Probe.lineOffset(0, lines)).isZero();
            assertThat(Probe.lineOffset(-1, lines)).isEqualTo((lines - 1) * 64);
        }
    }

    @Test
    void aKeyTakesDistinctBitsOfOneWordInEachHalf() {
        for (int bits = 1; bits <= LineLayout.MAX_BITS_PER_WORD; bits++) {
            long patterns = Probe.patternsFor(new LineLayout(1, bits, 1));
            for (long hash : new Random(bits).longs(5000).toArray()) {
                assertThat(Long.bitCount(Probe.firstMask(hash, patterns))).isEqualTo(bits);
                assertThat(Long.bitCount(Probe.secondMask(hash, patterns))).isEqualTo(bits);
                assertThat(Probe.firstWord(hash)).isIn(0L, 8L, 16L, 24L);
                assertThat(Probe.secondWord(hash)).isIn(32L, 40L, 48L, 56L);
            }
        }
    }
}
