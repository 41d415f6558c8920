package io.bloomline.bench.report;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Section.Comparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    String table(Section section) {
        List<Long> sizes = section.comparisons().stream()
                .map(comparison -> comparison.ours().setup().keys())
                .distinct()
                .toList();
        Map<List<String>, String[]> rows = new LinkedHashMap<>();
        for (Comparison comparison : section.comparisons()) {
            int column = sizes.indexOf(comparison.ours().setup().keys());
            rows.computeIfAbsent(labels(comparison), labels -> new String[sizes.size()])[column] =
                    ratio(comparison).map(Ratio::toString).orElse(Tables.MISSING);
        }
        List<String> headings = new ArrayList<>(List.of("Call", "On", "Against"));
        sizes.forEach(keys -> headings.add(Labels.keys(keys)));
        Markdown table = new Markdown(3, headings);
        rows.forEach((labels, ratios) -> {
            List<String> row = new ArrayList<>(labels);
            for (String ratio : ratios) {
                row.add(ratio == null ? "" : ratio);
            }
            table.row(row);
        });
        return table.toString();
    }

    /** Every comparison with another library in which Bloomline's mean is the slower. */
    String losses() {
        Markdown table = new Markdown(4, List.of("Call", "On", "Against", "Size", "Bloomline's speed"));
        Plan.SECTIONS.stream()
                .flatMap(section -> section.comparisons().stream())
                .filter(comparison -> isRival(comparison.theirs().setup().library()))
                .distinct()
                .forEach(comparison -> ratio(comparison)
                        .filter(ratio -> ratio.value() < 1)
                        .ifPresent(ratio -> {
                            List<String> row = new ArrayList<>(labels(comparison));
                            row.add(Labels.keys(comparison.ours().setup().keys()));
                            row.add(ratio.toString());
                            table.row(row);
                        }));
        return table.toString();
    }

    private static boolean isRival(Library library) {
        return !library.isOurs() && library != Library.BARE_CAS;
    }

    private static List<String> labels(Comparison comparison) {
        return List.of(
                comparison.ours().call().label(),
                Labels.of(comparison.ours().setup()),
                comparison.theirs().setup().library().label());
    }

    private Optional<Ratio> ratio(Comparison comparison) {
        return results.of(comparison.ours())
                .flatMap(ours -> results.of(comparison.theirs()).map(theirs -> Ratio.of(ours, theirs)));
    }
}
