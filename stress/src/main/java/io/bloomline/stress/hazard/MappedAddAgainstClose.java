package io.bloomline.stress.hazard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.bloomline.stress.contract.Target;
import io.bloomline.stress.subject.Subject;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Adds that race a close leave a sealed file, which holds every key whose add returned. */
@JCStressTest
@State
@RunsOn(real = Subject.MAPPED, twins = Subject.SEALS_AT_ONCE)
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "sealed and whole")
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "an add was lost")
@Outcome(expect = FORBIDDEN, desc = "the seal is missing or wrong")
public class MappedAddAgainstClose {
    private static final int MAX_ADDS = 16;

    private final Target filter = Subject.newTarget();
    private int added;

    @Actor
    public void add() {
        Jitter.delay();
        while (added < MAX_ADDS && Closing.of(() -> filter.add(added)) != Closing.CLOSED) {
            added++;
        }
    }

    @Actor
    public void close() {
        Jitter.delay();
        filter.close();
    }

    @Arbiter
    public void judge(ZZ_Result r) {
        Target saved = filter.reload();
        r.r1 = saved != null;
        r.r2 = saved != null && LongStream.range(0, added).allMatch(saved::mightContain);
        filter.release();
    }
}
