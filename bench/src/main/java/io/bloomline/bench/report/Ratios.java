package io.bloomline.bench.report;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Section.Comparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of the other filter's time over Bloomline's. */
record Ratios(Results results) {
    private record Ratio(double value, double error) {
        /** The two relative errors are taken as independent. */
        static Ratio of(Result ours, Result theirs) {
            double value = theirs.mean() / ours.mean();
            return new Ratio(value, value * Math.hypot(ours.error() / ours.mean(), theirs.error() / theirs.mean()));
        }

        @Override
        public String toString() {
            return Figures.withError(value, error, "x");
        }
    }

    /** A row for each comparison, and a column for each size. */
    String table(List<Comparison> comparisons) {
        List<Long> sizes =
                comparisons.stream().map(Comparison::keys).distinct().sorted().toList();
        Map<List<String>, Map<Long, String>> rows = comparisons.stream()
                .collect(Collectors.groupingBy(
                        Ratios::labels, LinkedHashMap::new, Collectors.toMap(Comparison::keys, this::show)));
        List<String> headings = new ArrayList<>(List.of("Call", "On", "Against"));
        sizes.forEach(keys -> headings.add(Figures.keys(keys)));
        Markdown table = new Markdown(3, headings);
        rows.forEach((labels, ratios) -> {
            List<String> row = new ArrayList<>(labels);
            sizes.forEach(keys -> row.add(ratios.getOrDefault(keys, "")));
            table.row(row);
        });
        return table.toString();
    }

    /** Searches every section, so that no loss depends on which ratios the plan chose to show. */
    String losses() {
        return table(Plan.SECTIONS.stream()
                .flatMap(section -> section.cells().stream().flatMap(cell -> withEveryPeer(cell, section)))
                .distinct()
                .filter(comparison ->
                        ratio(comparison).filter(ratio -> ratio.value() < 1).isPresent())
                .toList());
    }

    private static Stream<Comparison> withEveryPeer(Cell ours, Section section) {
        // A latency run's score is only its length.
        if (!ours.setup().library().isOurs() || ours.call().isLatency()) {
            return Stream.empty();
        }
        return section.cells().stream()
                .filter(theirs -> theirs.setup().library().isPeer())
                .filter(theirs -> theirs.equals(
                        ours.setup().with(theirs.setup().library()).cell(ours.call())))
                .map(theirs -> new Comparison(ours, theirs));
    }

    private static List<String> labels(Comparison comparison) {
        return List.of(
                comparison.ours().call().label(),
                comparison.ours().setup().label(),
                comparison.theirs().setup().library().label());
    }

    private String show(Comparison comparison) {
        return ratio(comparison).map(Ratio::toString).orElse(Tables.MISSING);
    }

    private Optional<Ratio> ratio(Comparison comparison) {
        return results.of(comparison.ours())
                .flatMap(ours -> results.of(comparison.theirs()).map(theirs -> Ratio.of(ours, theirs)));
    }
}
