package io.bloomline.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A Markdown table whose leading columns are text and the rest figures. */
final class Table {
    private final StringBuilder text = new StringBuilder();
    private final int columns;
    private boolean hasRows;

    Table(int textColumns, List<String> headings) {
        columns = headings.size();
        append(headings);
        text.append("|---".repeat(textColumns))
                .append("|--:".repeat(columns - textColumns))
                .append("|\n");
    }

    /** A short row is filled up with empty cells. */
    void add(List<String> cells) {
        List<String> row = new ArrayList<>(cells);
        row.addAll(Collections.nCopies(columns - cells.size(), ""));
        append(row);
        hasRows = true;
    }

    private void append(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return hasRows ? text.toString() : "Not measured in this run.\n";
    }
}
