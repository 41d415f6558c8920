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

/** Exactly one of two adds of a new key wins, although a remove of another key empties one of its counters. */
@JCStressTest
@State
@RunsOn(real = Subject.COUNTING, twins = Subject.COMMITS_IN_PASSING)
@Outcome(
        id = {"true, false", "false, true"},
        expect = ACCEPTABLE,
        desc = "one winner")
@Outcome(id = "true, true", expect = FORBIDDEN, desc = "two winners")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "no winner")
public class RacersBesideRemove {
    private final Target filter = Subject.newTarget();
    private final long other = Keys.sharingOneCounter();

    public RacersBesideRemove() {
        filter.add(other);
    }

    @Actor
    public void add(ZZ_Result r) {
        Jitter.delay();
        r.r1 = filter.add(Keys.KEY);
    }

    @Actor
    public void removeAndAdd(ZZ_Result r) {
        Jitter.delay();
        filter.remove(other);
        r.r2 = filter.add(Keys.KEY);
    }
}
