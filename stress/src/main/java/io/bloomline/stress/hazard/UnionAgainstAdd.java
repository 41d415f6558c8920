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

/** A union and an add that write one word both keep their bits. */
@JCStressTest
@State
@RunsOn(real = Subject.LINE, inLongPass = Subject.WORD, twins = Subject.PLAIN_UNION)
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "both found")
@Outcome(expect = FORBIDDEN, desc = "a bit was lost")
public class UnionAgainstAdd {
    private final Target filter = Subject.newTarget();
    private final Target source = Subject.newTarget();

    public UnionAgainstAdd() {
        source.add(Keys.NEIGHBOUR);
    }

    @Actor
    public void add() {
        Jitter.delay();
        filter.add(Keys.KEY);
    }

    @Actor
    public void unite() {
        Jitter.delay();
        filter.unionWith(source);
    }

    @Arbiter
    public void judge(ZZ_Result r) {
        r.r1 = filter.mightContain(Keys.KEY);
        r.r2 = filter.mightContain(Keys.NEIGHBOUR);
    }
}
