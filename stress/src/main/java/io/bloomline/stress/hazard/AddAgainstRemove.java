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
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** A remove hides no key that is being added to the same words, and no count is lost either way. */
@JCStressTest
@State
@RunsOn(real = Subject.COUNTING, twins = Subject.PLAIN_COUNTERS)
@Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "exact counts")
@Outcome(id = ".*, false", expect = FORBIDDEN, desc = "a count was left over")
@Outcome(expect = FORBIDDEN, desc = "a key was hidden")
public class AddAgainstRemove {
    private final Target filter = Subject.newTarget();

    public AddAgainstRemove() {
        filter.add(Keys.KEY);
    }

    @Actor
    public void add(ZZZ_Result r) {
        Jitter.delay();
        filter.add(Keys.KEY);
        filter.add(Keys.NEIGHBOUR);
        r.r1 = filter.mightContain(Keys.NEIGHBOUR);
    }

    @Actor
    public void remove() {
        Jitter.delay();
        filter.remove(Keys.KEY);
    }

    @Arbiter
    public void judge(ZZZ_Result r) {
        r.r2 = filter.remove(Keys.KEY) && filter.remove(Keys.NEIGHBOUR);
        r.r3 = !filter.mightContain(Keys.KEY) && !filter.mightContain(Keys.NEIGHBOUR);
    }
}
