package io.bloomline.bench.measure;

import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.Calls;
import io.bloomline.bench.plan.Op;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Times single calls one by one, back to back. Each figure includes a reading of the clock. */
final class Latency {
    private static final int KEYS_PER_VISIT = 500;

    private Latency() {}

    /** Records for a while, after half as long to warm up. Adds get new keys and lookups the mix. */
    static <F, K> Histogram record(Subject<F, K> subject, BackgroundWriter<F, K> writer, Op op, long millis) {
        Calls.Single<F, K> call = switch (op) {
            case ADD_LATENCY -> subject.calls.add();
            case LOOKUP_LATENCY -> subject.calls.lookup();
            default -> (filter, keys, index) -> true;
        };
        K mix = subject.probes(writer.load(), subject.probeKeys / 2);
        Histogram histogram = new Histogram(TimeUnit.MINUTES.toNanos(1), 3);
        long[] ids = new long[KEYS_PER_VISIT];
        long[] nanos = new long[KEYS_PER_VISIT];
        long done = 0;
        for (long phaseMillis : new long[] {millis / 2, millis}) {
            histogram.reset();
            long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(phaseMillis);
            do {
                if (op == Op.ADD_LATENCY) {
                    timeEach(call, writer.current(), subject.keys(Ids.strangers(done, ids)), 0, nanos);
                } else {
                    timeEach(call, writer.current(), mix, (int) (done % subject.probeKeys), nanos);
                }
                for (long each : nanos) {
                    histogram.recordValue(each >>> 1);
                }
                done += KEYS_PER_VISIT;
            } while (System.nanoTime() < end);
        }
        return histogram;
    }

    /** Keeps each answer in the lowest bit beside its time, so that the compiler cannot drop the call. */
    private static <F, K> void timeEach(Calls.Single<F, K> call, F filter, K keys, int from, long[] nanos) {
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            nanos[i] = call.call(filter, keys, from + i) ? 1 : 0;
            nanos[i] |= (System.nanoTime() - start) << 1;
        }
    }
}
