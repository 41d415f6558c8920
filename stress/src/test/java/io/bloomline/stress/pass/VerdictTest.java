package io.bloomline.stress.pass;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.stress.hazard.Hazards;
import io.bloomline.stress.hazard.RunsOn;
import io.bloomline.stress.subject.Subject;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Trial REAL = new Trial(Object.class, Subject.LINE, false, Trial.Compiler.TIERED);
    private static final Trial TWIN = new Trial(Object.class, Subject.NO_CLAIM, true, Trial.Compiler.TIERED);
    private static final Observation CLEAN = new Observation(100, List.of(), List.of());
    private static final Observation FORBIDDEN_SEEN = new Observation(100, List.of("two winners"), List.of());
    private static final Observation CRASHED = new Observation(100, List.of("two winners"), List.of("VM_ERROR"));

    @Test
    void aRealFilterMustRunAndShowNothingForbidden() {
        assertThat(CLEAN.satisfies(REAL)).isTrue();
        assertThat(List.of(FORBIDDEN_SEEN, CRASHED, Observation.NOT_RUN, new Observation(0, List.of(), List.of())))
                .noneMatch(seen -> seen.satisfies(REAL) || seen.deservesRerun(REAL));
    }

    @Test
    void aTwinMustBeCaughtWithoutCrashing() {
        assertThat(FORBIDDEN_SEEN.satisfies(TWIN)).isTrue();
        assertThat(List.of(CLEAN, CRASHED, Observation.NOT_RUN)).noneMatch(seen -> seen.satisfies(TWIN));
        assertThat(CLEAN.deservesRerun(TWIN)).isTrue();
        assertThat(CRASHED.deservesRerun(TWIN)).isFalse();
    }

    @Test
    void everyHazardHasARealSubjectAndATwin() {
        assertThat(Hazards.ALL).isNotEmpty().allSatisfy(hazard -> {
            assertThat(hazard.getAnnotation(RunsOn.class).real()).isNotEmpty();
            assertThat(hazard.getAnnotation(RunsOn.class).twins()).isNotEmpty();
        });
    }
}
