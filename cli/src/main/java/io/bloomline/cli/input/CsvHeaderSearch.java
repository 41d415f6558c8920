package io.bloomline.cli.input;

import io.bloomline.cli.input.CsvLines.Line;
import io.bloomline.cli.input.CsvRows.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the delimiter, the header row and the key's column in an input's first lines. */
final class CsvHeaderSearch {
    private static final int MAX_LINES = 100;
    private static final String DELIMITERS = ",;\t";

    private final CsvLines source;
    private final Syntax syntax;
    private final Consumer<String> notices;
    private final List<Line> lines = new ArrayList<>();
    private final List<CsvSample> samples = new ArrayList<>();
    private long sampledChars;
    private boolean complete;

    CsvHeaderSearch(CsvLines source, Syntax syntax, Consumer<String> notices) {
        this.source = source;
        this.syntax = syntax;
        this.notices = notices;
    }

    /**
     * Leaves the source at the first row of data, and returns null if the input has no text.
     *
     * @param live whether to decide from the lines that have arrived, rather than wait for more
     */
    @Nullable
    Table find(String column, boolean live) throws IOException {
        String name = Text.trim(column);
        int number = name.matches("\\d{1,9}") ? Integer.parseInt(name) : 0;
        Table table = null;
        while (table == null && !complete) {
            sampleMore(live);
            table = number > 0 ? byNumber(number, name) : byName(name);
        }
        if (table == null) {
            if (lines.size() < MAX_LINES && lines.stream().allMatch(this::hasNoText)) {
                return null;
            }
            throw new IOException("there is no column " + Text.quote(name) + ": "
                    + likeliest().listColumns());
        }
        Row header = table.header();
        source.putBack(lines.subList(header == null ? 0 : (int) header.lastLine(), lines.size()));
        return table;
    }

    String listColumns() throws IOException {
        sampleMore(false);
        return likeliest().listColumns();
    }

    private boolean hasNoText(Line line) {
        String text = Text.trim(line.text());
        String comment = syntax.comment();
        return text.isEmpty() || comment != null && text.startsWith(comment);
    }

    private void sampleMore(boolean live) throws IOException {
        do {
            Line line = source.next();
            if (line != null) {
                lines.add(line);
                sampledChars += line.text().length();
            }
            complete = line == null || lines.size() == MAX_LINES || sampledChars > ChunkReader.MAX_LINE_BYTES;
        } while (!complete && (!live || source.isReady()));
        samples.clear();
        Character given = syntax.delimiter();
        for (char delimiter : (given == null ? DELIMITERS : given.toString()).toCharArray()) {
            samples.add(CsvSample.of(lines, delimiter, syntax));
        }
    }

    private CsvSample likeliest() {
        // On a tie a comma loses, since numbers and prose hold commas too.
        Comparator<CsvSample> order = Comparator.comparingLong(CsvSample::agreement)
                .thenComparing(sample -> sample.agreement() > 0 == (sample.delimiter() != ','));
        return samples.stream().max(order).orElseThrow();
    }

    private @Nullable Table byName(String name) throws IOException {
        Row header = null;
        char delimiter = ',';
        for (CsvSample sample : samples) {
            for (Row row : sample.rows()) {
                boolean better = header == null
                        || row.line() < header.line()
                        || row.line() == header.line()
                                && row.cells().size() > header.cells().size();
                if (better
                        && !CsvSample.cellsNamed(row, name).isEmpty()
                        && !isTitle(row, name)
                        && !sample.isData(row)) {
                    header = row;
                    delimiter = sample.delimiter();
                }
            }
        }
        return header == null ? null : named(delimiter, header, name);
    }

    private boolean isTitle(Row row, String name) {
        return samples.stream().anyMatch(sample -> sample.isTitle(row, name));
    }

    private static @Nullable Table named(char delimiter, Row header, String name) throws BadLine {
        List<Integer> matches = CsvSample.cellsNamed(header, name);
        if (matches.size() > 1) {
            throw new BadLine(
                    header.line(),
                    "columns " + (matches.get(0) + 1) + " and " + (matches.get(1) + 1) + " are both named "
                            + Text.quote(name) + ": give --column a number");
        }
        return matches.isEmpty() ? null : new Table(delimiter, header, matches.get(0));
    }

    private @Nullable Table byNumber(int number, String name) throws BadLine {
        CsvSample sample = likeliest();
        if (sample.rows().isEmpty()) {
            return null;
        }
        Row first = sample.firstOfTable();
        if (number > Math.max(first.cells().size(), sample.width())) {
            return named(sample.delimiter(), first, name);
        }
        Boolean given = syntax.header();
        boolean isHeader = given != null ? given : !CsvSample.holdsValue(first);
        boolean belowTitle = first != sample.rows().get(0);
        String line = first.mention();
        if (isHeader && given == null) {
            notices.accept(line + ", is taken as the header: give --no-header if it is data, or --header to confirm");
        } else if (isHeader && belowTitle && CsvSample.holdsValue(first)) {
            notices.accept(
                    line + ", is taken as the header, and all above it as a title: give --no-header to keep them");
        }
        if (samples.size() > 1 && sample.agreement() > 0 && (hasRival(sample) || belowTitle && !isHeader)) {
            String delimiter = sample.delimiter() == '\t' ? "tabs" : "'" + sample.delimiter() + "'";
            notices.accept(line + ", is split at " + delimiter + ": give --delimiter to change or confirm that");
        }
        return new Table(sample.delimiter(), isHeader ? first : null, number - 1);
    }

    private boolean hasRival(CsvSample chosen) {
        return samples.stream().anyMatch(sample -> sample != chosen && sample.agreement() == chosen.agreement());
    }

    /** The column counts from 0. */
    record Table(char delimiter, @Nullable Row header, int column) {}
}
