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
import org.openjdk.jcstress.infra.results.L_Result;

/** A lookup that races a close finds its key or is refused. */
@JCStressTest
@State
@RunsOn(
        real = {Subject.PAGES_OF_WORDS, Subject.GROWING},
        inLongPass = {Subject.PAGES_OF_LINES, Subject.PAGES_OF_COUNTERS},
        twins = Subject.SKIPS_LAST_CHECK)
@Outcome(
        id = {"RIGHT", "CLOSED"},
        expect = ACCEPTABLE,
        desc = "the right answer, or a refusal")
@Outcome(id = "WRONG", expect = FORBIDDEN, desc = "an answer from discarded pages")
public class CloseAgainstLookup {
    private final Target filter = Subject.newTarget();

    public CloseAgainstLookup() {
        filter.add(Keys.KEY);
    }

    @Actor
    public void lookUp(L_Result r) {
        Jitter.delay();
        r.r1 = Closing.ofRepeated(() -> filter.mightContain(Keys.KEY) && filter.isFoundThroughoutBatch(Keys.KEY));
    }

    @Actor
    public void close() {
        Jitter.delay();
        filter.close();
    }
}
