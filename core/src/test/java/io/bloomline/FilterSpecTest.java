package io.bloomline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterSpecTest {
    private static double classicBits(long keys, double rate) {
        return keys * -Math.log(rate) / Math.pow(Math.log(2), 2);
    }

    /** The figures come from a separate model that sums over Poisson line loads, and are rounded to a tenth. */
    @ParameterizedTest
    @CsvSource({
        "1e-1,false,1,2,4.9",
        "3e-2,false,1,2,7.6",
        "1e-2,false,1,3,10.2",
        "1e-3,false,1,4,16.8",
        "1e-4,false,2,3,20.4",
        "1e-6,false,2,4,33.5",
        "1e-9,false,3,4,50.3",
        "1e-3,true,2,2,14.9",
        "1e-6,true,3,3,30.5",
        "1e-9,true,5,3,45.3"
    })
    void thePlannerAgreesWithAnIndependentModel(double rate, boolean compact, int lines, int bits, double bitsPerKey) {
        FilterSpec plain = FilterSpec.ofLongs(100_000_000, rate);
        FilterSpec spec = compact ? plain.compact() : plain;
        assertThat(spec.linesPerKey()).isEqualTo(lines);
        assertThat(spec.hashes()).isEqualTo(2 * lines * bits);
        assertThat(spec.bits() / 1e8).isCloseTo(bitsPerKey, within(0.11));
    }

    @Property(seed = "1", tries = 400)
    void memoryStaysNearAClassicFilters(
            @ForAll @IntRange(min = 400, max = 1000) int keysExponent,
            @ForAll @IntRange(min = 100, max = 900) int rateExponent) {
        long keys = Math.round(Math.pow(10, keysExponent / 100.0));
        double rate = Math.pow(10, -rateExponent / 100.0);
        FilterSpec spec = FilterSpec.ofBytes(keys, rate);
        assertThat((double) spec.bits()).isLessThanOrEqualTo(1.2 * classicBits(keys, rate));
        assertThat((double) spec.compact().bits()).isLessThanOrEqualTo(1.07 * classicBits(keys, rate));
    }

    @Property(seed = "2", tries = 300)
    void everyPlanMeetsItsRate(
            @ForAll @IntRange(max = 1100) int keysExponent, @ForAll @IntRange(min = 1, max = 1799) int rateExponent) {
        long keys = Math.round(Math.pow(10, keysExponent / 100.0));
        double rate = Math.pow(10, -rateExponent / 100.0);
        FilterSpec spec = FilterSpec.ofLongs(keys, rate);
        assertThat(spec.falsePositiveRateAt(0)).isZero();
        assertThat(spec.falsePositiveRateAt(keys)).isPositive().isLessThanOrEqualTo(rate);
        assertThat(spec.falsePositiveRateAt(2 * keys)).isGreaterThan(spec.falsePositiveRateAt(keys));
        assertThat(spec.falsePositiveRateAt(Long.MAX_VALUE)).isCloseTo(1, within(1e-6));
    }

    @Test
    void aRateBelowTheHashsFloorIsRefusedWithTheLowestOnOffer() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterSpec.ofBytes(500_000_000, 1e-12))
                .withMessageEndingWith("the lowest rate on offer for 500000000 keys is 3.1E-11");
        assertThat(FilterSpec.ofBytes(500_000_000, 3.1e-11).falsePositiveRateAt(500_000_000))
                .isBetween(2.7e-11, 3.1e-11);
        FilterSpec longs = FilterSpec.ofLongs(500_000_000, 1e-12);
        assertThatIllegalArgumentException().isThrownBy(() -> longs.withHash(HashAlgorithm.CITY_64));
    }

    @Test
    void hugeSizesDoNotOverflow() {
        assertThat(FilterSpec.ofLongs(10_000_000_000L, 1e-4).sizeInBytes())
                .isCloseTo(25_500_000_000L, withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MAX_VALUE})
    void aBadKeyCountIsNamed(long keys) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterSpec.ofLongs(keys, 0.01))
                .withMessageStartingWith("expectedKeys");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1, 2, -0.1, Double.NaN, Double.MIN_VALUE})
    void aBadRateIsNamed(double rate) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterSpec.ofBytes(3, rate))
                .withMessageStartingWith("falsePositiveRate");
    }

    @Test
    void aRateNearOneIsOneLine() {
        assertThat(FilterSpec.ofLongs(3, 0.99).sizeInBytes()).isEqualTo(64);
    }

    @Test
    void aClassicSpecIsFullAtHalfItsBits() {
        FilterSpec spec = FilterSpec.classic(KeyType.BYTES, 1_000_000, 7);
        assertThat(spec.expectedKeys()).isEqualTo(99_021);
        assertThat(spec.falsePositiveRate()).isCloseTo(1.0 / 128, withinPercentage(0.1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterSpec.classic(KeyType.LONG, 0, 1))
                .withMessageStartingWith("bits");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterSpec.classic(KeyType.LONG, 64, 0))
                .withMessageStartingWith("hashes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> spec.withHash(HashAlgorithm.MIX_64))
                .withMessageContaining("long keys only");
    }

    @Test
    void theOrderOfOptionsDoesNotMatter() {
        FilterSpec spec = FilterSpec.ofBytes(100_000, 1e-3);
        assertThat(spec.withSeed(5).compact().withHash(HashAlgorithm.CITY_64))
                .isEqualTo(spec.withHash(HashAlgorithm.CITY_64).compact().withSeed(5))
                .isNotEqualTo(spec);
    }

    @Property(seed = "4", tries = 400)
    void fastStaysWithinItsMemoryAndMeetsItsRate(
            @ForAll @IntRange(min = 400, max = 900) int keysExponent,
            @ForAll @IntRange(min = 100, max = 900) int rateExponent) {
        long keys = Math.round(Math.pow(10, keysExponent / 100.0));
        double rate = Math.pow(10, -rateExponent / 100.0);
        FilterSpec spec = FilterSpec.ofBytes(keys, rate).fast();
        assertThat((double) spec.bits()).isLessThanOrEqualTo(1.7 * classicBits(keys, rate));
        assertThat(spec.falsePositiveRateAt(keys)).isPositive().isLessThanOrEqualTo(rate);
    }

    @ParameterizedTest
    @CsvSource({"1e-2,1,1.25", "1e-3,1,1.7", "1e-6,2,1.7", "1e-9,3,1.7"})
    void fastTakesOneWordForEachThreeDigitsOfTheRate(double rate, int words, double overhead) {
        FilterSpec spec = FilterSpec.ofLongs(100_000_000, rate).fast();
        assertThat(spec.linesPerKey()).isEqualTo(words);
        assertThat((double) spec.bits()).isLessThanOrEqualTo(overhead * classicBits(100_000_000, rate));
    }

    @Test
    void fastAndCompactUndoEachOtherAndKeepAChosenHash() {
        FilterSpec spec = FilterSpec.ofBytes(100_000, 1e-3);
        assertThat(spec.fast().hash()).isEqualTo(HashAlgorithm.RAPID_64);
        assertThat(spec.fast().compact()).isEqualTo(spec.compact());
        assertThat(spec.compact().fast()).isEqualTo(spec.fast());
        assertThat(spec.withHash(HashAlgorithm.CITY_64).ignoringCase().fast())
                .isEqualTo(spec.fast().ignoringCase().withHash(HashAlgorithm.CITY_64));
    }

    @Test
    void whatASpecCannotBeIsRefusedWithTheReason() {
        assertThatIllegalArgumentException()
                .isThrownBy(FilterSpec.ofLongs(100_000_000_000L, 0.01)::fast)
                .withMessageContaining("64 GiB");
        assertThatIllegalArgumentException()
                .isThrownBy(FilterSpec.ofLongs(1, 0.01)::ignoringCase)
                .withMessageContaining("ofBytes");
    }

    @Test
    void aSpecSurvivesItsBytes() {
        FilterSpec spec = FilterSpec.ofBytes(1000, 1e-6);
        for (FilterSpec each : List.of(
                spec.compact(), spec.fast().ignoringCase().withSeed(-1), FilterSpec.classic(KeyType.LONG, 640, 1))) {
            assertThat(FilterSpec.fromBytes(each.toBytes())).isEqualTo(each);
        }
        byte[] stray = spec.toBytes();
        stray[2] = 2;
        assertThatIllegalArgumentException().isThrownBy(() -> FilterSpec.fromBytes(stray));
        assertThatIllegalArgumentException().isThrownBy(() -> FilterSpec.fromBytes(new byte[3]));
    }
}
