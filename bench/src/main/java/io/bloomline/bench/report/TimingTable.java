package io.bloomline.bench.report;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Times in nanoseconds, with each filter's measured rate, memory and allocation beside them. */
record TimingTable(Results results, List<Column> columns) {
    record Column(Op op, int threads) {
        String heading() {
            return op.label() + (threads > 1 ? ", " + threads + " threads" : "");
        }

        Cell of(Setup setup) {
            return setup.cell(op, threads);
        }
    }

    static TimingTable of(Results results, List<Op> ops, int... threadCounts) {
        return new TimingTable(
                results,
                ops.stream()
                        .flatMap(op -> Arrays.stream(threadCounts).mapToObj(threads -> new Column(op, threads)))
                        .toList());
    }

    /** Rows are named by whatever tells them apart. Among rivals at one task, the fastest on the JVM is bold. */
    String render(Stream<Setup> candidates) {
        List<Setup> rows = candidates
                .filter(setup -> isMeasured(setup) || results.whySkipped(setup).isPresent())
                .toList();
        List<String> headings = new ArrayList<>(List.of(""));
        columns.forEach(column -> headings.add(column.heading()));
        headings.addAll(List.of("Rate", "Bits per key", "Bytes allocated"));
        Table table = new Table(1, headings);
        for (Setup setup : rows) {
            table.add(
                    isMeasured(setup)
                            ? figures(setup, rows)
                            : List.of(label(setup, rows) + ": *"
                                    + results.whySkipped(setup).orElseThrow() + "*"));
        }
        return table.toString();
    }

    private boolean isMeasured(Setup setup) {
        return columns.stream().anyMatch(column -> Double.isFinite(results.nanos(column.of(setup))));
    }

    private List<String> figures(Setup setup, List<Setup> rows) {
        List<String> cells = new ArrayList<>(List.of(label(setup, rows)));
        for (Column column : columns) {
            double nanos = results.nanos(column.of(setup));
            cells.add(isFastest(setup, column, rows) ? "**" + Figures.plain(nanos) + "**" : Figures.plain(nanos));
        }
        cells.addAll(filterFigures(results, setup));
        cells.add(Figures.bytes(columns.stream()
                .mapToDouble(column -> results.bytesAllocated(column.of(setup)))
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN)));
        return cells;
    }

    static List<String> filterFigures(Results results, Setup setup) {
        return List.of(
                Figures.rate(results.falsePositives(setup), results.rateProbes(setup))
                        + (results.isTiled(setup) ? " \u2020" : ""),
                Figures.plain(results.bitsPerKey(setup)));
    }

    private boolean isFastest(Setup setup, Column column, List<Setup> rows) {
        List<Setup> rivals = rows.stream()
                .filter(row -> row.jdk() != Setup.NO_JDK && row.keys() == setup.keys() && row.form() == setup.form())
                .filter(row -> Double.isFinite(results.nanos(column.of(row))))
                .sorted(Comparator.comparingDouble(row -> results.nanos(column.of(row))))
                .toList();
        return rivals.stream().anyMatch(row -> !row.library().isOurs())
                && rivals.get(0).equals(setup);
    }

    private static String label(Setup setup, List<Setup> rows) {
        String label = setup.library().label();
        if (setup.jdk() == Setup.NO_JDK) {
            label += " (C++)";
        } else if (rows.stream().anyMatch(row -> row.jdk() != setup.jdk() && row.jdk() != Setup.NO_JDK)) {
            label += ", JDK " + setup.jdk();
        }
        if (rows.stream().anyMatch(row -> row.form() != setup.form())) {
            label += ", " + setup.form().label();
        }
        return rows.stream().anyMatch(row -> row.keys() != setup.keys())
                ? label + ", " + Figures.count(setup.keys())
                : label;
    }
}
