package io.bloomline.bench.report;

import java.util.List;

/** A Markdown table, whose first columns hold text and the rest figures. */
final class Markdown {
    private final StringBuilder text = new StringBuilder();

    Markdown(int textColumns, List<String> headings) {
        row(headings);
        text.append("|" + "---|".repeat(textColumns) + "--:|".repeat(headings.size() - textColumns) + "\n");
    }

    void row(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return text.toString().stripTrailing();
    }
}
