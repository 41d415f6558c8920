package io.bloomline.bench.measure;

import io.bloomline.bench.library.BatchScratch;
import io.bloomline.bench.library.Calls;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** Measures the cells of one job, on one filter where they can share it. */
final class Session<F, K> {
    private static final int HOT_KEYS = 16;

    /** The Vector API is very slow until the optimizing compiler has finished with it. */
    private static final int BATCH_WARM_UP_FACTOR = 2;

    private final Subject<F, K> subject;
    private final Setup setup;
    private final Mode mode;
    private final Consumer<String> out;
    private final long capacity;
    private final AtomicLong strangers = new AtomicLong();
    private final Map<Integer, K> probesByHits = new HashMap<>();
    private @Nullable F filter;
    private boolean full;

    Session(Subject<F, K> subject, Setup setup, Mode mode, Consumer<String> out) {
        this.subject = subject;
        this.setup = setup;
        this.mode = mode;
        this.out = out;
        this.capacity = subject.sizing.keys();
    }

    void measure(List<Cell> cells) throws RunnerException {
        // The checks ask only for members and then only for strangers. Run first, they would mislead the compiler.
        boolean described = false;
        for (Cell cell : cells) {
            if (!described && cell.op().compareTo(Op.ADD) >= 0) {
                describeFilter();
                described = true;
            }
            switch (cell.op()) {
                case ADD, ADD_BATCH -> timeFilling(cell);
                case BESIDE_WRITER, LOOKUP_LATENCY, ADD_LATENCY, CLOCK_LATENCY -> measureBesideWriter(cell);
                default -> timeProbes(cell, fullFilter());
            }
        }
        if (!described) {
            describeFilter();
        }
    }

    private void describeFilter() {
        F filled = fullFilter();
        int denied = subject.falseNegatives(filled);
        if (denied > 0) {
            throw new IllegalStateException(setup.name() + " denies " + denied + " keys that it was given");
        }
        long probes = mode.rateProbes(setup.rate());
        out.accept(Metric.FALSE_POSITIVES.line(setup.name(), subject.falsePositives(filled, probes, probes), probes));
        out.accept(Metric.BITS_PER_KEY.line(
                setup.name(), (double) subject.adapter.bits(filled, subject.sizing) / capacity));
        if (setup.library() == Library.GROWN) {
            out.accept(Metric.GROWTH_MEMORY.line(setup.name(), GrowthMemory.meanOverPlain(subject.sizing)));
        }
        if (subject.isTiled()) {
            out.accept(Metric.TILED.line(setup.name(), 1));
        }
    }

    private F fullFilter() {
        if (filter == null || !full) {
            filter = subject.filled(capacity);
            full = true;
        }
        return filter;
    }

    private void timeProbes(Cell cell, F filled) throws RunnerException {
        int length = subject.probeKeys;
        K keys = switch (cell.op()) {
            case HITS, REPEAT -> probes(length);
            case MISSES -> probes(0);
            case HOT_ADD -> subject.probesAmong(HOT_KEYS, length);
            default -> probes(length / 2);
        };
        time(cell, Probing.workload(length, cell.threads(), () -> rangeOf(cell.op(), filled, keys)));
    }

    private K probes(int hits) {
        return probesByHits.computeIfAbsent(hits, count -> subject.probes(capacity, count));
    }

    private Probing.Range rangeOf(Op op, F filled, K keys) {
        Calls<F, K> calls = subject.calls;
        BatchScratch scratch = new BatchScratch();
        int[] selected = new int[Loops.CHUNK];
        return switch (op) {
            case LOOKUP_BATCH ->
                (from, to) -> Loops.inBatches(calls.requireBatches().lookup(), filled, keys, from, to, scratch);
            case BRANCH -> (from, to) -> Loops.select(calls.lookup(), filled, keys, from, to, selected);
            case REPEAT, HOT_ADD -> (from, to) -> Loops.add(calls.add(), filled, keys, from, to);
            default -> (from, to) -> Loops.lookUp(calls.lookup(), filled, keys, from, to);
        };
    }

    private void timeFilling(Cell cell) throws RunnerException {
        // A timing that covers only part of a round should cover its middle, since an add's cost varies with the load.
        boolean halfFull = subject.isTiled() || setup.keys() >= Matrix.LARGE;
        F start = !halfFull
                ? Objects.requireNonNull(filter)
                : subject.isTiled() ? subject.tiled(capacity / 2) : subject.filled(capacity / 2);
        // An add to a growing filter gets dearer all through a round, so an iteration must cover a whole one.
        boolean wholeRounds = setup.library() == Library.GROWN && capacity > subject.probeKeys;
        int chunk = wholeRounds ? (int) (capacity / cell.threads()) : Loops.CHUNK;
        Filling<F, K> filling = new Filling<>(subject, start, chunk, strangers, halfFull);
        time(cell, filling.workload(cell.op().isBatch()));
        filter = filling.filter();
        full = false;
    }

    private void measureBesideWriter(Cell cell) throws RunnerException {
        try (BackgroundWriter<F, K> writer = new BackgroundWriter<>(subject)) {
            writer.start();
            if (cell.op() == Op.BESIDE_WRITER) {
                K keys = subject.probes(writer.load(), subject.probeKeys / 2);
                time(
                        cell,
                        Probing.workload(
                                subject.probeKeys,
                                1,
                                () -> (from, to) ->
                                        Loops.lookUp(subject.calls.lookup(), writer.current(), keys, from, to)));
            } else {
                Histogram calls =
                        Latency.record(subject, writer, cell.op(), 2L * mode.iterations * mode.iterationMillis);
                out.accept(Metric.PERCENTILES.line(
                        cell.name(),
                        calls.getValueAtPercentile(50),
                        calls.getValueAtPercentile(99),
                        calls.getValueAtPercentile(99.99),
                        calls.getTotalCount()));
            }
        }
    }

    private void time(Cell cell, Workload workload) throws RunnerException {
        // Compacts the keys into the old generation in their order, so that every library reads them alike.
        System.gc();
        int warmUpMillis = mode.warmUpMillis * (cell.op().isBatch() ? BATCH_WARM_UP_FACTOR : 1);
        Timer.Timing timing = Timer.time(workload, cell.threads(), warmUpMillis, mode);
        requireExpectedAnswers(cell, timing.trueShare());
        out.accept(Metric.NANOS.line(cell.name(), timing.nanos()));
        out.accept(Metric.BYTES_ALLOCATED.line(cell.name(), timing.bytes()));
        out.accept(Metric.TRUE_SHARE.line(cell.name(), timing.trueShare()));
    }

    /** A cell whose keys were not what its name says has no figure. */
    static void requireExpectedAnswers(Cell cell, double trueShare) {
        boolean expected = switch (cell.op()) {
            case HITS -> trueShare == 1;
            case MISSES -> trueShare < 0.05;
            case ADD, ADD_BATCH -> trueShare > 0.95;
            case REPEAT, HOT_ADD -> trueShare == 0 || !cell.setup().library().isOurs();
            default -> Math.abs(trueShare - 0.5) < 0.05;
        };
        if (!expected) {
            throw new IllegalStateException(cell.name() + " answered true to a share of " + trueShare);
        }
    }
}
