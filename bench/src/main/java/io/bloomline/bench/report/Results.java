package io.bloomline.bench.report;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.measure.Metric;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The raw results of any number of forks. A figure that was not measured is NaN, and so is whatever depends on it. */
public final class Results {
    /** By name and metric, the text from each fork. */
    private final Map<String, List<String>> values = new HashMap<>();

    public Results(List<String> lines) {
        for (String line : lines) {
            int split = line.lastIndexOf('\t') + 1;
            values.computeIfAbsent(line.substring(0, split), key -> new ArrayList<>())
                    .add(line.substring(split));
        }
    }

    /** One thread's time for an operation: the median over the forks of each fork's median iteration. */
    public double nanos(Cell cell) {
        return median(nanosByFork(cell));
    }

    double[] nanosByFork(Cell cell) {
        return numbers(cell.name(), Metric.NANOS).mapToDouble(Results::median).toArray();
    }

    double bytesAllocated(Cell cell) {
        return medianAt(cell.name(), Metric.BYTES_ALLOCATED, 0);
    }

    /** The value at an index of {@link Metric#PERCENTILES}. */
    public double percentile(Cell cell, int index) {
        return medianAt(cell.name(), Metric.PERCENTILES, index);
    }

    double bitsPerKey(Setup setup) {
        return medianAt(setup.name(), Metric.BITS_PER_KEY, 0);
    }

    /** Forks ask for the same keys, so their counts are not added up. */
    double falsePositives(Setup setup) {
        return medianAt(setup.name(), Metric.FALSE_POSITIVES, 0);
    }

    double rateProbes(Setup setup) {
        return medianAt(setup.name(), Metric.FALSE_POSITIVES, 1);
    }

    double growthMemory(Setup setup) {
        return medianAt(setup.name(), Metric.GROWTH_MEMORY, 0);
    }

    Optional<String> nativeVersions() {
        return Library.NATIVE.stream()
                .flatMap(library ->
                        texts(Setup.of(Setup.NO_JDK, library, Matrix.SMALL).name(), Metric.VERSIONS).stream())
                .findFirst();
    }

    boolean isTiled(Setup setup) {
        return !texts(setup.name(), Metric.TILED).isEmpty();
    }

    public Optional<String> whySkipped(Setup setup) {
        return texts(setup.name(), Metric.SKIPPED).stream().findFirst();
    }

    static double median(double[] samples) {
        double[] sorted = Arrays.stream(samples).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private double medianAt(String name, Metric metric, int index) {
        return median(numbers(name, metric).mapToDouble(fork -> fork[index]).toArray());
    }

    private Stream<double[]> numbers(String name, Metric metric) {
        return texts(name, metric).stream()
                .map(text -> Arrays.stream(text.split(" "))
                        .mapToDouble(Double::parseDouble)
                        .toArray());
    }

    private List<String> texts(String name, Metric metric) {
        return values.getOrDefault(metric.line(name, ""), List.of());
    }
}
