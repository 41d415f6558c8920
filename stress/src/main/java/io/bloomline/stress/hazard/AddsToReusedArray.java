package io.bloomline.stress.hazard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.bloomline.stress.contract.EventTime;
import io.bloomline.stress.contract.Target;
import io.bloomline.stress.subject.Keys;
import io.bloomline.stress.subject.Subject;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZZ_Result;

/** Two adds that both open a generation in a reused array find no old bits in it, and wipe no new ones. */
@JCStressTest
@State
@RunsOn(
        real = {Subject.LINE_WINDOW, Subject.SMALL_WINDOW},
        twins = Subject.EVERYONE_CLEARS)
@Outcome(id = "true, true, true, true", expect = ACCEPTABLE, desc = "both new, and both found")
@Outcome(id = ".*, true, true", expect = FORBIDDEN, desc = "an expired key came back")
@Outcome(expect = FORBIDDEN, desc = "an add was wiped")
public class AddsToReusedArray {
    private final Target filter = Subject.newTarget();

    @Actor
    public void addKey(ZZZZ_Result r) {
        Jitter.delay();
        EventTime.set(0);
        r.r1 = filter.add(Keys.KEY);
    }

    @Actor
    public void addOther(ZZZZ_Result r) {
        Jitter.delay();
        EventTime.set(0);
        r.r2 = filter.add(Keys.OTHER);
    }

    @Arbiter
    public void judge(ZZZZ_Result r) {
        EventTime.set(0);
        r.r3 = filter.mightContain(Keys.KEY);
        r.r4 = filter.mightContain(Keys.OTHER);
        filter.release();
    }
}
