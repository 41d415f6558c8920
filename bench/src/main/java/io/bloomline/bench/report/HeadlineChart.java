package io.bloomline.bench.report;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.run.Conditions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Every library's throughput, for lookups and adds in a small and a large filter. */
final class HeadlineChart {
    private static final int LABELS = 172;
    private static final int PANEL = 180;
    private static final int LONGEST_BAR = 128;
    private static final int ROW = 23;
    private static final int TOP = 110;
    private static final String PEER_COLOUR = "#d99a4e";

    private HeadlineChart() {}

    static String draw(Results results, Conditions conditions) {
        Matrix matrix = conditions.matrix();
        List<Series> rows = new ArrayList<>(Series.all(matrix));
        rows.sort(Comparator.comparing(Series::isNative)
                .thenComparing(row -> !row.library().isOurs())
                .thenComparingDouble(row -> row.library().isOurs() ? 0 : row.nanos(results, Matrix.SMALL, false)));
        int bottom = TOP + rows.size() * ROW;
        Svg svg = new Svg(
                LABELS + 4 * PANEL + 8,
                bottom + 48,
                "Millions of keys a second, on one thread",
                "Longer is faster, and each panel has its own scale. Long keys at a 1% rate; half of the lookups hit. JDK "
                        + matrix.oldJdk() + " unless named.");
        for (int row = 0; row < rows.size(); row++) {
            Series series = rows.get(row);
            svg.text(
                    LABELS - 10,
                    TOP + row * ROW + 13,
                    series.label(),
                    "text-anchor=\"end\"" + (series.library().isOurs() ? " font-weight=\"600\"" : ""));
        }
        int left = LABELS;
        for (boolean adding : new boolean[] {false, true}) {
            for (long keys : Matrix.GOAL_SIZES) {
                svg.text(left, TOP - 26, adding ? "Add" : "Lookup", "font-size=\"14\" font-weight=\"600\"");
                svg.text(left, TOP - 10, Figures.keys(keys), "fill=\"" + Svg.FAINT + "\"");
                drawBars(
                        svg,
                        left,
                        rows,
                        rows.stream()
                                .mapToDouble(row -> 1000 / row.nanos(results, keys, adding))
                                .toArray());
                left += PANEL;
            }
        }
        svg.text(
                20,
                bottom + 18,
                "Only Bloomline's and Guava's adds are safe from several threads. No JVM peer has batch calls.",
                "fill=\"" + Svg.FAINT + "\"");
        svg.text(20, bottom + 35, conditions.fact("machine") + ".", "fill=\"" + Svg.FAINT + "\"");
        return svg.toString();
    }

    private static void drawBars(Svg svg, int left, List<Series> rows, double[] speeds) {
        double fastest = Arrays.stream(speeds).filter(Double::isFinite).max().orElse(1);
        svg.line(Svg.GRID, 1, false, left, TOP - 3, left, TOP + rows.size() * ROW - 3);
        for (int row = 0; row < rows.size(); row++) {
            Series series = rows.get(row);
            double length = Double.isFinite(speeds[row]) ? LONGEST_BAR * speeds[row] / fastest : 0;
            svg.rectangle(
                    left,
                    TOP + row * ROW,
                    length,
                    ROW - 6,
                    Library.PEERS.contains(series.library()) ? PEER_COLOUR : series.colour());
            svg.text(left + length + 5, TOP + row * ROW + 13, Figures.plain(speeds[row]), "");
        }
    }
}
