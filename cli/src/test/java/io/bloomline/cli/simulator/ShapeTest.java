package io.bloomline.cli.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.cli.simulator.Shape.Family;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CLASSIC | 641    | 1  | 1 | 641   | 1
            LINE    | 640    | 1  | 1 | 512   | 2
            LINE    | 1,000  | 32 | 1 | 1024  | 16
            LINE    | 12 288 | 32 | 3 | 12288 | 30
            FAST    | 2000   | 32 | 2 | 2048  | 16
            LINE    | 8      | 6  | 4 | 2048  | 8
            """)
    void aChoiceIsRoundedToWhatItsLayoutTakes(
            Family layout, String typed, int askedHashes, int lines, int bits, int hashes) {
        assertThat(Shape.nearest(layout, typed, askedHashes, lines)).isEqualTo(new Shape(layout, bits, hashes, lines));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7", "98305", "-64", "6.5", "64,5", "1e3", "64 bits", "99999999999999999999"})
    void aBadSizeIsRefusedWithTheRange(String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Shape.parseBits(typed))
                .withMessageContaining("from 8 to 98,304");
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void everyShapeOnOfferIsTheOneThatTheEngineBuilds(Family layout) {
        for (int lines = 1; lines <= 4; lines++) {
            for (int hashes : Shape.nearest(layout, "512", 1, lines).hashChoices()) {
                for (String typed : List.of("8", "98304")) {
                    Shape shape = Shape.nearest(layout, typed, hashes, lines);

                    assertThat(shape.spec().isFast()).isEqualTo(layout == Family.FAST);
                    assertThat(shape.spec())
                            .extracting(FilterSpec::bits, FilterSpec::hashes, FilterSpec::linesPerKey)
                            .containsExactly((long) shape.bits(), hashes, layout == Family.CLASSIC ? hashes : lines);
                }
            }
        }
    }
}
