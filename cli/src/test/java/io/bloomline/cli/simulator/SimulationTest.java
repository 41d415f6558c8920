package io.bloomline.cli.simulator;

import static io.bloomline.cli.simulator.Shape.Family.CLASSIC;
import static io.bloomline.cli.simulator.Shape.Family.FAST;
import static io.bloomline.cli.simulator.Shape.Family.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.bloomline.FilterSpec;
import io.bloomline.cli.simulator.Answer.Verdict;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulationTest {
    private static final FilterSpec SMALL = new Shape(LINE, 2048, 6, 1).spec();

    static List<FilterSpec> specs() {
        return List.of(
                new Shape(CLASSIC, 64, 1, 1).spec(),
                new Shape(CLASSIC, 1001, 5, 1).spec(),
                new Shape(FAST, 1024, 5, 1).spec(),
                new Shape(FAST, 3072, 12, 3).spec(),
                new Shape(LINE, 512, 2, 1).spec(),
                new Shape(LINE, 6144, 12, 3).spec());
    }

    @ParameterizedTest
    @MethodSource("specs")
    void showsTheBitsThatThePublicFilterSets(FilterSpec spec) throws IOException {
        for (String key : List.of("apple", "Müller", "订单0001", "🌸")) {
            try (Simulation simulation = new Simulation(spec)) {
                Answer answer = simulation.add(key);

                assertThat(indexesOf(answer)).isNotEmpty().isEqualTo(bitsSetBy(key, spec));
                assertThat(onesIn(simulation.state().bits())).isEqualTo(indexesOf(answer));
            }
        }
    }

    @Test
    void aKeyIsAbsentUntilAddedAndALookupAddsNothing() throws IOException {
        try (Simulation simulation = new Simulation(SMALL)) {
            assertThat(simulation.lookUp("apple").verdict()).isEqualTo(Verdict.DEFINITELY_ABSENT);
            assertThat(simulation.add("apple").verdict()).isEqualTo(Verdict.DEFINITELY_ABSENT);
            assertThat(simulation.add("apple").verdict()).isEqualTo(Verdict.PRESENT);
            assertThat(simulation.lookUp(" apple\t").verdict()).isEqualTo(Verdict.PRESENT);
            assertThat(simulation.lookUp("Apple").verdict()).isEqualTo(Verdict.DEFINITELY_ABSENT);
            assertThat(simulation.state().keys()).isOne();
        }
    }

    @ParameterizedTest
    @MethodSource("specs")
    void aFalsePositiveNamesTheFirstKeyToSetEachBit(FilterSpec spec) throws IOException {
        try (Simulation simulation = new Simulation(spec)) {
            int keys = (int) spec.expectedKeys();
            simulation.pour(keys);
            String[] firstSetters = new String[(int) spec.bits()];
            for (int i = keys; i >= 1; i--) {
                for (int index : bitsSetBy("key-" + i, spec)) {
                    firstSetters[index] = "key-" + i;
                }
            }

            Answer answer = simulation.findFalsePositive(0);

            assertThat(answer.verdict()).isEqualTo(Verdict.FALSE_POSITIVE);
            assertThat(indexesOf(answer)).isEqualTo(bitsSetBy(answer.key(), spec));
            assertThat(answer.bits())
                    .allSatisfy(bit -> assertThat(bit.supplier()).isNotNull().isEqualTo(firstSetters[bit.index()]));
            long found = Long.parseLong(answer.key().substring("stranger-".length()));
            assertThat(simulation.findFalsePositive(found).key()).isNotEqualTo(answer.key());
        }
    }

    @Test
    void addingAFalsePositiveMakesItPresent() {
        try (Simulation simulation = new Simulation(SMALL)) {
            simulation.pour(300);
            String key = simulation.findFalsePositive(0).key();

            assertThat(simulation.add(key).verdict()).isEqualTo(Verdict.FALSE_POSITIVE);
            assertThat(simulation.lookUp(key).verdict()).isEqualTo(Verdict.PRESENT);
        }
    }

    @Test
    void anEmptyFilterHasNoFalsePositiveToFind() {
        try (Simulation simulation = new Simulation(SMALL)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> simulation.findFalsePositive(0))
                    .withMessageContaining("pour more keys");
        }
    }

    @Test
    void aPourAddsThatManyKeysEvenIfOneWasTyped() throws IOException {
        try (Simulation simulation = new Simulation(SMALL)) {
            simulation.add("key-2");
            simulation.pour(10);

            assertThat(simulation.state().keys()).isEqualTo(11);
        }
    }

    /**
     * The probes are binomial about the rate of the bits as they fell: 4.5 standard errors give a significance level of
     * 1e-5 for each check. How the bits fall moves that rate by under 2% here (one standard deviation).
     */
    @Test
    void theMeasuredRateFollowsThePrediction() throws IOException {
        for (Shape.Family layout : Shape.Family.values()) {
            try (Simulation simulation = new Simulation(new Shape(layout, 98_304, 6, 1).spec())) {
                for (int pour = 0; pour < 3; pour++) {
                    simulation.pour(10_000);
                    State state = simulation.state();
                    Measurement measured = state.measured();
                    double rate = state.stats().falsePositiveRate();
                    double error = Math.sqrt(rate * (1 - rate) / measured.probes());

                    assertThat((double) measured.falsePositives() / measured.probes())
                            .isCloseTo(rate, within(4.5 * error));
                    assertThat(state.predictedRate()).isCloseTo(rate, within(4.5 * 0.02 * rate));
                    assertThat(state.curve().get(state.curve().size() - 1).keys())
                            .isGreaterThanOrEqualTo(state.keys());
                }
            }
        }
    }

    @Test
    void keysPastTheLimitAreRefusedAndChangeNothing() throws IOException {
        try (Simulation simulation = new Simulation(SMALL)) {
            simulation.pour(Simulation.MAX_KEYS - 1);
            assertThatIllegalArgumentException().isThrownBy(() -> simulation.pour(2));
            simulation.add("last");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> simulation.add("one too many"))
                    .withMessageContaining("at most 100,000 keys");

            assertThat(simulation.add("last").verdict()).isEqualTo(Verdict.PRESENT);
            assertThat(simulation.state().keys()).isEqualTo(Simulation.MAX_KEYS);
        }
    }

    @Test
    void itsAdditionsFillAnotherFilterAlike() throws IOException {
        try (Simulation first = new Simulation(SMALL);
                Simulation second = new Simulation(SMALL)) {
            first.pour(3);
            first.pour(4);
            first.add("key-9");
            first.add("key-1");
            first.pour(5);
            first.additions().forEach(second::repeat);

            assertThat(first.additions())
                    .containsExactly(new Addition(null, 7), new Addition("key-9", 0), new Addition(null, 5));
            assertThat(second.state()).isEqualTo(first.state());
        }
    }

    @Test
    void theTrailRepeatsWhatWasMeasuredOnTheWay() throws IOException {
        try (Simulation simulation = new Simulation(SMALL)) {
            simulation.pour(200);
            Measurement halfway = simulation.state().measured();
            simulation.pour(200);

            assertThat(halfway.falsePositives()).isPositive();
            assertThat(simulation.trail()).hasSize(40).contains(halfway);
        }
    }

    private static List<Integer> indexesOf(Answer answer) {
        return answer.bits().stream().map(Answer.Bit::index).toList();
    }

    private static List<Integer> bitsSetBy(String key, FilterSpec spec) throws IOException {
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            filter.add(key);
            StringBuilder bits = new StringBuilder();
            filter.dumpBits(bits);
            return onesIn(bits);
        }
    }

    private static List<Integer> onesIn(CharSequence bits) {
        return IntStream.range(0, bits.length())
                .filter(index -> bits.charAt(index) == '1')
                .boxed()
                .toList();
    }
}
