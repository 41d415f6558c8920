package io.bloomline.bench.report;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Panels of times on a logarithmic scale, over evenly spaced labels. The panels share their scale and their legend. */
final class LineChart {
    private static final List<String> COLOURS =
            List.of("#08306b", "#3d8be0", "#e8850c", "#2e9147", "#8e5fbf", "#c9302c");
    private static final int WIDTH = 920;
    private static final int HEIGHT = 400;
    private static final int LEFT = 66;
    private static final int LEGEND = 236;
    private static final int TOP = 92;
    private static final int BOTTOM = HEIGHT - 42;

    /** A time that was not measured is NaN. */
    record Point(double nanos, double error) {}

    /** It has a line for each name of the legend, and each line has a point for each label. */
    record Panel(String title, List<List<Point>> lines) {}

    private final Svg svg;
    private final List<String> labels;
    private final List<Panel> panels;
    private final int lowestPower;
    private final int highestPower;

    LineChart(String title, String subtitle, List<String> labels, List<Panel> panels) {
        this.svg = new Svg(WIDTH, HEIGHT, title, subtitle);
        this.labels = labels;
        this.panels = panels;
        DoubleSummaryStatistics powers = panels.stream()
                .flatMap(panel -> panel.lines().stream())
                .flatMap(List::stream)
                .mapToDouble(point -> Math.log10(point.nanos()))
                .filter(Double::isFinite)
                .summaryStatistics();
        lowestPower = powers.getCount() == 0 ? 0 : (int) Math.floor(powers.getMin());
        highestPower = powers.getCount() == 0 ? 1 : (int) Math.floor(powers.getMax()) + 1;
    }

    String draw(List<String> legend) {
        double across = (double) (WIDTH - LEFT - LEGEND) / panels.size();
        for (int power = lowestPower; power <= highestPower; power++) {
            String unit = List.of("ns", "µs", "ms", "s").get(Math.max(0, power / 3));
            String time = (power < 0 ? Figures.plain(Math.pow(10, power)) : Figures.whole(Math.pow(10, power % 3)))
                    + " " + unit;
            svg.text(LEFT - 8, y(Math.pow(10, power)) + 4, time, "text-anchor=\"end\"");
        }
        for (int panel = 0; panel < panels.size(); panel++) {
            drawPanel(panels.get(panel), LEFT + panel * across, across - 20);
        }
        for (int line = 0; line < legend.size(); line++) {
            svg.rectangle(WIDTH - LEGEND, TOP + line * 22, 16, 4, COLOURS.get(line));
            svg.text(WIDTH - LEGEND + 22, TOP + line * 22 + 6, legend.get(line), "");
        }
        return svg.toString();
    }

    private void drawPanel(Panel panel, double left, double across) {
        svg.text(left, TOP - 12, panel.title(), "font-size=\"13\" font-weight=\"600\"");
        for (int power = lowestPower; power <= highestPower; power++) {
            svg.line(Svg.GRID, 1, left, y(Math.pow(10, power)), left + across, y(Math.pow(10, power)));
        }
        double step = across / labels.size();
        for (int i = 0; i < labels.size(); i++) {
            svg.text(left + (i + 0.5) * step, BOTTOM + 20, labels.get(i), "text-anchor=\"middle\"");
        }
        for (int line = 0; line < panel.lines().size(); line++) {
            List<Double> path = new ArrayList<>();
            for (int i = 0; i < labels.size(); i++) {
                Point point = panel.lines().get(line).get(i);
                if (Double.isFinite(point.nanos())) {
                    double x = left + (i + 0.5) * step;
                    path.addAll(List.of(x, y(point.nanos())));
                    svg.rectangle(x - 2, y(point.nanos()) - 2, 4, 4, COLOURS.get(line));
                    svg.line(
                            COLOURS.get(line),
                            1,
                            x,
                            y(point.nanos() - point.error()),
                            x,
                            y(point.nanos() + point.error()));
                }
            }
            svg.line(
                    COLOURS.get(line),
                    2,
                    path.stream().mapToDouble(Double::doubleValue).toArray());
        }
    }

    private double y(double nanos) {
        double share = (Math.log10(Math.max(nanos, Double.MIN_VALUE)) - lowestPower) / (highestPower - lowestPower);
        return BOTTOM - (BOTTOM - TOP) * Math.min(1, Math.max(0, share));
    }
}
