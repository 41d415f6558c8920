package io.bloomline.bench.report;

import io.bloomline.bench.plan.Matrix;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Time against the filter's size, both on logarithmic scales. */
final class SizeChart {
    private static final int LEFT = 56;
    private static final int PANEL = 280;
    private static final int GAP = 56;
    private static final int TOP = 92;
    private static final int HEIGHT = 320;
    private static final List<String> POWERS = List.of("10k", "100k", "1M", "10M", "100M", "1B");

    private final Results results;
    private final List<Series> all;
    private final Svg svg;
    private final int lowestPower;
    private final int highestPower;

    private SizeChart(Results results, Matrix matrix) {
        this.results = results;
        all = Series.all(matrix);
        svg = new Svg(
                900,
                TOP + HEIGHT + 50,
                "Nanoseconds a key, by the size of the filter",
                "Lower is faster. Long keys at a 1% rate, on one thread. JDK " + matrix.oldJdk() + " unless named.");
        double[] times = all.stream()
                .flatMapToDouble(series -> Matrix.SIZES.stream()
                        .flatMapToDouble(keys ->
                                DoubleStream.of(series.nanos(results, keys, false), series.nanos(results, keys, true))))
                .filter(Double::isFinite)
                .toArray();
        lowestPower = (int) Math.floor(Math.log10(Arrays.stream(times).min().orElse(1)));
        highestPower = (int) Math.floor(Math.log10(Arrays.stream(times).max().orElse(1))) + 1;
    }

    static String draw(Results results, Matrix matrix) {
        SizeChart chart = new SizeChart(results, matrix);
        chart.drawPanel(LEFT, false);
        chart.drawPanel(LEFT + PANEL + GAP, true);
        chart.drawLegend(LEFT + 2 * PANEL + GAP + 34);
        return chart.svg.toString();
    }

    private void drawPanel(int left, boolean adding) {
        svg.text(left, TOP - 14, adding ? "Add" : "Lookup", "font-size=\"14\" font-weight=\"600\"");
        for (int power = lowestPower; power <= highestPower; power++) {
            double y = y(Math.pow(10, power));
            svg.line(Svg.GRID, 1, false, left, y, left + PANEL, y);
            svg.text(left - 8, y + 4, BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString(), "text-anchor=\"end\"");
        }
        for (int i = 0; i < POWERS.size(); i++) {
            svg.text(
                    left + x(Matrix.TINY * Math.pow(10, i)),
                    TOP + HEIGHT + 18,
                    POWERS.get(i),
                    "text-anchor=\"middle\"");
        }
        svg.text(left + PANEL / 2.0, TOP + HEIGHT + 36, "keys", "text-anchor=\"middle\" fill=\"" + Svg.FAINT + "\"");
        for (Series series : all) {
            double[] points = Matrix.SIZES.stream()
                    .filter(keys -> Double.isFinite(series.nanos(results, keys, adding)))
                    .flatMapToDouble(keys -> DoubleStream.of(left + x(keys), y(series.nanos(results, keys, adding))))
                    .toArray();
            drawLine(series, points);
            for (int i = 0; i < points.length; i += 2) {
                svg.rectangle(points[i] - 2.5, points[i + 1] - 2.5, 5, 5, series.colour());
            }
        }
    }

    private void drawLegend(int left) {
        for (int i = 0; i < all.size(); i++) {
            int y = TOP + 8 + 22 * i;
            drawLine(all.get(i), left, y, left + 24, y);
            svg.text(left + 32, y + 4, all.get(i).label(), "");
        }
    }

    private void drawLine(Series series, double... points) {
        svg.line(series.colour(), series.library().isOurs() ? 3 : 1.5, series.isNative(), points);
    }

    private static double x(double keys) {
        return PANEL * Math.log10(keys / Matrix.TINY) / (POWERS.size() - 1);
    }

    private double y(double nanos) {
        return TOP + HEIGHT * (highestPower - Math.log10(nanos)) / (highestPower - lowestPower);
    }
}
