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
import org.openjdk.jcstress.infra.results.I_Result;

/** No add or remove is lost while a key's counters outgrow their four bits. */
@JCStressTest
@State
@RunsOn(real = Subject.COUNTING, inLongPass = Subject.SLICED_COUNTING, twins = Subject.WIDENS_UNGUARDED)
@Outcome(id = "17", expect = ACCEPTABLE, desc = "the exact count")
@Outcome(expect = FORBIDDEN, desc = "a count was lost or left over")
public class CountsPastFifteen {
    private static final int EARLIER_ADDS = 14;
    private static final int MAX_REMOVES = 20;

    private final Target filter = Subject.newTarget();

    public CountsPastFifteen() {
        for (int i = 0; i < EARLIER_ADDS; i++) {
            filter.add(Keys.KEY);
        }
    }

    @Actor
    public void addTwice() {
        Jitter.delay();
        filter.add(Keys.KEY);
        filter.add(Keys.KEY);
    }

    @Actor
    public void addRemoveAdd() {
        Jitter.delay();
        filter.add(Keys.KEY);
        filter.remove(Keys.KEY);
        filter.add(Keys.KEY);
    }

    @Arbiter
    public void judge(I_Result r) {
        while (r.r1 < MAX_REMOVES && filter.remove(Keys.KEY)) {
            r.r1++;
        }
    }
}
