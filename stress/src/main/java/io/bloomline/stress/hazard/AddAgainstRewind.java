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
import org.openjdk.jcstress.infra.results.Z_Result;

/** A clock that was behind comes back just as the window rewinds to it. The add that ends the lag keeps its key. */
@JCStressTest
@State
@RunsOn(real = Subject.SMALL_WINDOW, twins = Subject.REWINDS_UNGUARDED)
@Outcome(id = "true", expect = ACCEPTABLE, desc = "found")
@Outcome(id = "false", expect = FORBIDDEN, desc = "its stamp was rewound")
public class AddAgainstRewind {
    private static final long AHEAD = 5 * EventTime.WINDOW;

    /** Enough for a window to believe the late clock. */
    private static final int LATE_ADDS = 16;

    private final Target filter = Subject.newTarget();

    public AddAgainstRewind() {
        addTwiceAhead(Keys.PRIMER);
        EventTime.set(0);
        for (int i = 0; i < LATE_ADDS; i++) {
            filter.add(Keys.PRIMER);
        }
    }

    /** One add alone would be taken for a wrong reading. */
    private void addTwiceAhead(long secondKey) {
        EventTime.set(AHEAD);
        filter.add(Keys.PRIMER);
        filter.add(secondKey);
    }

    @Actor
    public void comeBack() {
        Jitter.delay();
        addTwiceAhead(Keys.KEY);
    }

    @Actor
    public void rewind() {
        Jitter.delay();
        EventTime.set(EventTime.WINDOW + 1);
        filter.add(Keys.OTHER);
    }

    @Arbiter
    public void judge(Z_Result r) {
        EventTime.set(AHEAD);
        r.r1 = filter.mightContain(Keys.KEY);
        filter.release();
    }
}
