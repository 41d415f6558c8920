package io.bloomline.bench.measure;

import io.bloomline.bench.plan.Mode;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH inside this JVM, which is already a fork of its own, so that several cells can share a filled filter. */
final class Timer {
    private Timer() {}

    /** Each iteration's nanoseconds, and the bytes allocated and the answers that were true, all for one operation. */
    record Timing(double[] nanos, double bytes, double trueShare) {}

    static Timing time(Workload workload, int threads, int warmUpMillis, Mode mode) throws RunnerException {
        CellBenchmark.workload = workload;
        RunResult result = new Runner(new OptionsBuilder()
                        .include(CellBenchmark.class.getName())
                        .forks(0)
                        .threads(threads)
                        .syncIterations(false)
                        .mode(org.openjdk.jmh.annotations.Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .operationsPerInvocation(workload.operations())
                        .warmupIterations(1)
                        .warmupTime(TimeValue.milliseconds(warmUpMillis))
                        .measurementIterations(mode.iterations)
                        .measurementTime(TimeValue.milliseconds(mode.iterationMillis))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        double[] nanos = result.getAggregatedResult().getIterationResults().stream()
                .mapToDouble(iteration -> iteration.getPrimaryResult().getScore())
                .toArray();
        double operations = (double) CellBenchmark.RUNS.sumThenReset() * workload.operations();
        return new Timing(
                nanos,
                CellBenchmark.BYTES.sumThenReset() / operations,
                CellBenchmark.TRUES.sumThenReset() / operations);
    }
}
