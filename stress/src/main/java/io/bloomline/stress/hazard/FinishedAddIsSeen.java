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
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A lookup that starts after an add has returned finds the key, even straight after a miss. */
@JCStressTest
@State
@RunsOn(
        real = {Subject.LINE, Subject.SINGLE_WRITER, Subject.WIDE_WINDOW},
        inLongPass = {Subject.WORD, Subject.SLICED_WORDS, Subject.SINGLE_WRITER_LINES},
        twins = Subject.REMEMBERS_MISSES)
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "a false negative")
@Outcome(expect = ACCEPTABLE, desc = "found, or asked too early")
public class FinishedAddIsSeen {
    private final Target filter = Subject.newTarget();
    private volatile boolean returned;

    @Actor
    public void add() {
        Jitter.delay();
        filter.add(Keys.KEY);
        returned = true;
    }

    @Actor
    public void lookUp(ZZ_Result r) {
        Jitter.delay();
        filter.mightContain(Keys.KEY);
        r.r1 = returned;
        r.r2 = filter.mightContain(Keys.KEY);
    }

    @Arbiter
    public void judge() {
        filter.release();
    }
}
