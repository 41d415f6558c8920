package io.bloomline.stress.hazard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.bloomline.stress.contract.Target;
import io.bloomline.stress.subject.Keys;
import io.bloomline.stress.subject.Subject;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A key that one lookup has found is found by the next, while adds go on in its words. */
@JCStressTest
@State
@RunsOn(
        real = Subject.SINGLE_WRITER,
        inLongPass = {Subject.LINE, Subject.WORD},
        twins = Subject.TAKES_WORD_OUT)
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "the key vanished")
@Outcome(expect = ACCEPTABLE, desc = "seen for good, or not yet")
public class SeenStaysSeen {
    private final Target filter = Subject.newTarget();

    @Actor
    public void add() {
        Jitter.delay();
        filter.add(Keys.KEY);
        filter.add(Keys.NEIGHBOUR);
    }

    @Actor
    public void lookUp(ZZ_Result r) {
        Jitter.delay();
        r.r1 = filter.mightContain(Keys.KEY);
        r.r2 = filter.mightContain(Keys.KEY);
    }
}
