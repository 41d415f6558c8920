package io.bloomline.bench.report;

import io.bloomline.bench.Facts;
import io.bloomline.bench.LatencyBenchmark;
import io.bloomline.bench.plan.Call;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** The tables of measured figures. */
record Tables(Results results) {
    static final String MISSING = "not measured";

    private static final Comparator<Setup> ROW_ORDER = Comparator.comparing(Setup::jvm)
            .thenComparing(Setup::rate, Comparator.reverseOrder())
            .thenComparing(Setup::form)
            .thenComparing(Setup::library)
            .thenComparing(Setup::threads)
            .thenComparing(Setup::crowded);

    /** A table for each size, with a row for each filter and a column for each call. */
    String times(Section section) {
        Map<Long, List<Cell>> bySize = section.cells().stream()
                .collect(Collectors.groupingBy(cell -> cell.setup().keys(), TreeMap::new, Collectors.toList()));
        return bySize.values().stream().map(this::times).collect(Collectors.joining("\n\n"));
    }

    private String times(List<Cell> cells) {
        List<Call> calls = cells.stream().map(Cell::call).distinct().sorted().toList();
        List<String> headings = new ArrayList<>();
        headings.add(Figures.keys(cells.get(0).setup().keys()));
        calls.forEach(call -> headings.add(call.label()));
        headings.addAll(List.of("Rate", "Bits per key", "Garbage"));
        Markdown table = new Markdown(1, headings);
        cells.stream().map(Cell::setup).distinct().sorted(ROW_ORDER).forEach(setup -> {
            List<Result> all = cells.stream()
                    .filter(cell -> cell.setup().equals(setup))
                    .flatMap(cell -> results.of(cell).stream())
                    .toList();
            List<String> row = new ArrayList<>();
            row.add(setup.label() + (most(all, Facts.TILED) > 0 ? " †" : ""));
            for (Call call : calls) {
                row.add(cells.contains(setup.cell(call)) ? time(setup.cell(call)) : "");
            }
            row.add(Figures.measuredRate(sum(all, Facts.FALSE_POSITIVES), sum(all, Facts.STRANGERS)));
            row.add(Figures.plain(most(all, Facts.BITS_PER_KEY)));
            row.add(Figures.whole(known(all, Result::bytesAllocated).max().orElse(Double.NaN)));
            table.row(row);
        });
        return table.toString();
    }

    private String time(Cell cell) {
        boolean ours = cell.setup().library().isOurs();
        return show(cell, result -> result + (ours && result.fact(Facts.VECTOR_PATH) > 0 ? " ‡" : ""));
    }

    String latencies(Section section) {
        List<String> headings = new ArrayList<>(List.of("", "Second thread", "Adds"));
        LatencyBenchmark.PERCENTILES.forEach(percentile -> headings.add(percentileLabel(percentile)));
        headings.add("Page faults");
        Markdown table = new Markdown(2, headings);
        for (Cell cell : section.cells()) {
            List<String> row = new ArrayList<>(
                    List.of(cell.setup().label(), cell.call().label(), Figures.count(cell.latencyAdds())));
            for (String percentile : LatencyBenchmark.PERCENTILES) {
                row.add(show(cell, result -> Figures.duration(result.fact("p" + percentile))));
            }
            row.add(show(cell, result -> Figures.whole(result.fact(Facts.PAGE_FAULTS))));
            table.row(row);
        }
        return table.toString();
    }

    static String percentileLabel(String percentile) {
        return percentile.equals("100") ? "Maximum" : "p" + percentile;
    }

    String speeds(Section section) {
        Markdown table = new Markdown(2, List.of("Call", "On", "Size, MB", "Milliseconds", "GB/s"));
        for (Cell cell : section.cells()) {
            boolean onArrays = cell.call() == Call.ARRAY_COPY;
            table.row(List.of(
                    cell.call().label(),
                    onArrays ? "`long[]`" : cell.setup().label(),
                    show(cell, result -> Figures.plain(result.fact(Facts.BYTES) / 1e6)),
                    show(cell, Result::toString),
                    show(cell, result -> Figures.plain(result.fact(Facts.BYTES) / 1e6 / result.mean()))));
        }
        return table.toString();
    }

    private String show(Cell cell, Function<Result, String> figure) {
        return results.of(cell).map(figure).orElse(MISSING);
    }

    private static double sum(List<Result> row, String fact) {
        return known(row, result -> result.fact(fact)).sum();
    }

    private static double most(List<Result> row, String fact) {
        return known(row, result -> result.fact(fact)).max().orElse(Double.NaN);
    }

    private static DoubleStream known(List<Result> row, ToDoubleFunction<Result> figure) {
        return row.stream().mapToDouble(figure).filter(Double::isFinite);
    }
}
