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

/** Two threads that race to be the single writer never both write at once, so no accepted key loses a bit. */
@JCStressTest
@State
@RunsOn(real = Subject.SINGLE_WRITER, inLongPass = Subject.SINGLE_WRITER_LINES, twins = Subject.TAKES_ROLE_UNGUARDED)
@Outcome(
        id = {"KEPT, REFUSED", "REFUSED, KEPT"},
        expect = ACCEPTABLE,
        desc = "one writer")
@Outcome(id = "KEPT, KEPT", expect = ACCEPTABLE, desc = "the first thread had ended, which frees the role")
@Outcome(expect = FORBIDDEN, desc = "a bit was lost, or nobody could write")
public class SecondWriter {
    private final Target filter = Subject.newTarget();
    private final Attempt first = new Attempt(filter, Keys.KEY);
    private final Attempt second = new Attempt(filter, Keys.NEIGHBOUR);

    @Actor
    public void first() {
        Jitter.delay();
        first.add();
    }

    @Actor
    public void second() {
        Jitter.delay();
        second.add();
    }

    @Arbiter
    public void judge(LL_Result r) {
        r.r1 = first.fate();
        r.r2 = second.fate();
    }
}
