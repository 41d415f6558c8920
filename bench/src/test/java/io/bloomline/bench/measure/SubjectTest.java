package io.bloomline.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.library.BatchScratch;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.OutOfReach;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.library.Tiling;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SubjectTest {
    private static final int KEYS = 20_000;
    private static final HostNames HOSTS = HostNames.synthetic();

    static Stream<Arguments> everyAdapter() {
        return new Matrix(17, 17, 2, Mode.FULL)
                .jobs().stream()
                        .map(Job::setup)
                        .filter(setup -> setup.jdk() != Setup.NO_JDK && runsHere(setup.library()))
                        .map(setup -> List.of(setup.library(), setup.form()))
                        .distinct()
                        .map(pair -> Arguments.of(pair.toArray()));
    }

    static Stream<Library> tiling() {
        return Library.PEERS.stream().filter(peer -> peer.adapter(Form.LONG) instanceof Tiling && runsHere(peer));
    }

    private static boolean runsHere(Library library) {
        return library != Library.DATASKETCHES || Runtime.version().feature() == 17;
    }

    @ParameterizedTest
    @MethodSource("everyAdapter")
    void findsEveryMemberAndFewStrangers(Library library, Form form) {
        check(Subject.of(library.adapter(form), new Sizing(form, KEYS, 0.01, 11), HOSTS, KEYS, false));
    }

    private static <F, K> void check(Subject<F, K> subject) {
        F filter = subject.filled(KEYS);
        int length = subject.probeKeys;
        K mix = subject.probes(KEYS, length / 2);
        int found = Loops.lookUp(subject.calls.lookup(), filter, mix, 0, length);

        assertThat(Loops.lookUp(subject.calls.lookup(), filter, subject.probes(KEYS, length), 0, length))
                .isEqualTo(length);
        assertThat(found).isBetween(length / 2, (int) (0.52 * length));
        if (subject.calls.batches() != null) {
            assertThat(Loops.inBatches(subject.calls.batches().lookup(), filter, mix, 0, length, new BatchScratch()))
                    .isEqualTo(found);
        }
    }

    /** Both counts are near 1,000, so a fifth is over four standard deviations of their difference: p < 1e-4. */
    @ParameterizedTest
    @MethodSource("tiling")
    void aTiledFilterHasTheRateAndSizeOfAFilledOne(Library library) {
        Sizing sizing = Sizing.classic(Form.LONG, 100_000, 0.01);
        Subject<?, ?> tiled = Subject.of(library.adapter(Form.LONG), sizing, HOSTS, 10_000, true);
        Subject<?, ?> filled = Subject.of(library.adapter(Form.LONG), sizing, HOSTS, 10_000, false);

        assertThat(tiled.isTiled()).isTrue();
        assertThat(falsePositives(tiled)).isCloseTo(falsePositives(filled), withinPercentage(20));
    }

    private static <F> long falsePositives(Subject<F, ?> subject) {
        F filter = subject.filled(subject.sizing.keys());
        assertThat(subject.falseNegatives(filter)).isZero();
        assertThat(subject.adapter.bits(filter, subject.sizing)).isCloseTo(subject.sizing.bits(), withinPercentage(1));
        return subject.falsePositives(filter, 100_000, Long.MAX_VALUE);
    }

    @Test
    void anEmptyFilterIsCaughtDenyingItsMembers() {
        assertThat(deniedByEmpty(ours())).isPositive();
    }

    private static <F> int deniedByEmpty(Subject<F, ?> subject) {
        return subject.falseNegatives(subject.adapter.create(subject.sizing));
    }

    @Test
    void addsStayNewRoundAfterRound() {
        Step step = filling(ours()).workload(false).steps().apply(0);
        for (int chunk = 0; chunk < 10 * KEYS / Loops.CHUNK; chunk++) {
            step.prepare();
            assertThat(step.run()).isGreaterThan(Loops.CHUNK * 98 / 100);
            step.finish();
        }
    }

    private static <F> Filling<F, ?> filling(Subject<F, ?> subject) {
        return new Filling<>(subject, subject.filled(KEYS), Loops.CHUNK, new AtomicLong(), false);
    }

    private static Subject<?, ?> ours() {
        return Subject.of(
                Library.BLOOMLINE.adapter(Form.LONG), Sizing.classic(Form.LONG, KEYS, 0.01), HOSTS, 2 * KEYS, false);
    }

    @Test
    void aCellWithTheWrongAnswersFails() {
        Cell hits = Setup.of(17, Library.GUAVA, KEYS).cell(Op.HITS);
        assertThatThrownBy(() -> Session.requireExpectedAnswers(hits, 0.999)).hasMessageContaining("hits");
    }

    @Test
    void aPeerSaysWhenItCannotHoldTheKeys() {
        assertThatThrownBy(() ->
                        Library.FASTFILTER.adapter(Form.LONG).create(Sizing.classic(Form.LONG, Matrix.BILLION, 0.01)))
                .isInstanceOf(OutOfReach.class)
                .hasMessageContaining("2^31");
    }
}
