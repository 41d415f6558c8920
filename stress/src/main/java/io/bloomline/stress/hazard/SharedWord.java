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

/** Two keys that are added to one word at once both keep their bits. */
@JCStressTest
@State
@RunsOn(
        real = {Subject.LINE, Subject.WORD},
        inLongPass = {Subject.CLASSIC, Subject.SLICED_WORDS},
        twins = Subject.PLAIN_STORES)
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "both found")
@Outcome(expect = FORBIDDEN, desc = "a bit was lost")
public class SharedWord {
    private final Target filter = Subject.newTarget();

    @Actor
    public void addKey() {
        Jitter.delay();
        filter.add(Keys.KEY);
    }

    @Actor
    public void addNeighbour() {
        Jitter.delay();
        filter.add(Keys.NEIGHBOUR);
    }

    @Arbiter
    public void judge(ZZ_Result r) {
        r.r1 = filter.mightContain(Keys.KEY);
        r.r2 = filter.mightContain(Keys.NEIGHBOUR);
    }
}
