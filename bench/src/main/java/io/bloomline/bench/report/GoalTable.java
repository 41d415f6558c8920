package io.bloomline.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Goals that share their columns. */
final class GoalTable {
    private record Row(String label, List<Check> checks) {}

    private final List<String> headings = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();

    GoalTable(String subject, Stream<String> columns) {
        headings.add(subject);
        columns.forEach(headings::add);
    }

    GoalTable add(String label, Check... checks) {
        return add(label, Arrays.stream(checks));
    }

    GoalTable add(String label, Stream<Check> checks) {
        rows.add(new Row(label, checks.toList()));
        return this;
    }

    Stream<Check> checks() {
        return rows.stream().flatMap(row -> row.checks().stream());
    }

    /** A line for each measured check, for a terminal. */
    Stream<String> measuredLines() {
        return rows.stream()
                .flatMap(row -> IntStream.range(0, row.checks().size())
                        .filter(i -> row.checks().get(i).isMeasured())
                        .mapToObj(i -> row.label() + ", " + headings.get(i + 1) + ": "
                                + row.checks().get(i)));
    }

    @Override
    public String toString() {
        Table table = new Table(headings.size(), headings);
        for (Row row : rows) {
            table.add(
                    Stream.concat(Stream.of(row.label()), row.checks().stream().map(Check::toString))
                            .toList());
        }
        return table.toString();
    }
}
