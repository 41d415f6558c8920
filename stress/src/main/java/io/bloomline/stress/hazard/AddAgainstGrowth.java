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

/** No key is lost when adds fill a generation, and race to open the next. */
@JCStressTest
@State
@RunsOn(real = Subject.GROWING, twins = Subject.GROWS_UNGUARDED)
@Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "all found")
@Outcome(expect = FORBIDDEN, desc = "an add was lost")
public class AddAgainstGrowth {
    private final Target filter = Subject.newTarget();

    @Actor
    public void addOne() {
        Jitter.delay();
        filter.add(Keys.KEY);
    }

    @Actor
    public void addTwo() {
        Jitter.delay();
        filter.add(Keys.OTHER);
        filter.add(Keys.THIRD);
    }

    @Arbiter
    public void judge(ZZZ_Result r) {
        r.r1 = filter.mightContain(Keys.KEY);
        r.r2 = filter.mightContain(Keys.OTHER);
        r.r3 = filter.mightContain(Keys.THIRD);
    }
}
