package io.bloomline.bench.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** The one JMH benchmark. It runs the workload that {@link Timer} hands it, and counts the bytes that this allocates. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up methods first.
public class CellBenchmark {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    static volatile Workload workload;

    /** These three cover the last iteration. */
    static final LongAdder RUNS = new LongAdder();

    static final LongAdder TRUES = new LongAdder();
    static final LongAdder BYTES = new LongAdder();

    private Step step;
    private long runs;
    private long trues;
    private long bytes;

    @Setup(Level.Trial)
    public void takeStep(ThreadParams thread) {
        step = workload.steps().apply(thread.getThreadIndex());
    }

    @Setup(Level.Iteration)
    public void resetCounts() {
        runs = 0;
        trues = 0;
        bytes = 0;
    }

    @Setup(Level.Invocation)
    public void prepare() {
        step.prepare();
        bytes -= THREADS.getCurrentThreadAllocatedBytes();
    }

    @Benchmark
    public void run() {
        trues += step.run();
    }

    @TearDown(Level.Invocation)
    public void finish() {
        bytes += THREADS.getCurrentThreadAllocatedBytes();
        runs++;
        step.finish();
    }

    @TearDown(Level.Trial)
    public void publishCounts() {
        RUNS.add(runs);
        TRUES.add(trues);
        BYTES.add(bytes);
    }
}
