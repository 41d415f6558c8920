package io.bloomline.stress.hazard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.bloomline.stress.contract.Target;
import io.bloomline.stress.subject.Keys;
import io.bloomline.stress.subject.Subject;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A thread that takes over as the single writer keeps the bits that the last one set in the same word. */
@JCStressTest
@State
@RunsOn(real = Subject.SINGLE_WRITER, inLongPass = Subject.SINGLE_WRITER_LINES, twins = Subject.HANDS_OVER_EARLY)
@Outcome(id = "KEPT, KEPT", expect = ACCEPTABLE, desc = "handed over")
@Outcome(
        id = {"KEPT, REFUSED", "REFUSED, KEPT"},
        expect = ACCEPTABLE,
        desc = "the role was still taken")
@Outcome(expect = FORBIDDEN, desc = "a bit was lost, or nobody could write")
public class WriterHandOver {
    private static final int TRIES = 3;

    private final Target filter = Subject.newTarget();
    private final Attempt first = new Attempt(filter, Keys.KEY);
    private final Attempt second = new Attempt(filter, Keys.NEIGHBOUR);

    @Actor
    public void first() {
        addAndHandOver(first);
    }

    @Actor
    public void second() {
        addAndHandOver(second);
    }

    private void addAndHandOver(Attempt attempt) {
        Jitter.delay();
        for (int i = 0; i < TRIES; i++) {
            if (attempt.add()) {
                filter.releaseWriter();
                return;
            }
        }
    }

    @Arbiter
    public void judge(LL_Result r) {
        r.r1 = first.fate();
        r.r2 = second.fate();
    }
}
