package io.bloomline.bench.report;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Call;
import io.bloomline.bench.plan.Jvm;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Setup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every library's throughput as bars, for each call on a small and a large filter. */
final class HeadlineChart {
    private static final List<Call> CALLS = List.of(Call.MISSES, Call.MIX, Call.BATCH_LOOKUP, Call.ADD, Call.BATCH_ADD);
    private static final List<Library> ROWS = Stream.of(
                    List.of(Library.BLOOMLINE_FAST, Library.SINGLE_WRITER_FAST, Library.BLOOMLINE),
                    List.of(Library.FASTFILTER, Library.GUAVA),
                    Plan.OTHER_PEERS,
                    List.of(Library.BOOST_MULTIBLOCK))
            .flatMap(List::stream)
            .toList();

    private static final int LABELS = 236;
    private static final int PANEL = 140;
    private static final int LONGEST_BAR = 92;
    private static final int ROW = 17;
    private static final int BAND = ROWS.size() * ROW + 42;
    private static final int TOP = 94;

    private HeadlineChart() {}

    static String draw(Results results, String machine) {
        int bottom = TOP + 2 * BAND - 26;
        Svg svg = new Svg(
                LABELS + CALLS.size() * PANEL + 6,
                bottom + 48,
                "Millions of keys a second, on one thread",
                "Longer is faster, and each panel has its own scale. Long keys at a 1% rate, on JDK 17. Whiskers are 99.9% confidence intervals.");
        drawBand(svg, results, TOP, Plan.SMALL);
        drawBand(svg, results, TOP + BAND, Plan.LARGE);
        svg.note(
                20,
                bottom + 14,
                "Only Guava and Bloomline, apart from its single writer, take adds from several threads. FastFilter's batch is a loop. A gap was not timed.");
        svg.note(20, bottom + 32, machine + ".");
        return svg.toString();
    }

    private static void drawBand(Svg svg, Results results, int top, long keys) {
        svg.text(20, top - 10, Figures.keys(keys), "font-size=\"14\" font-weight=\"600\"");
        for (int row = 0; row < ROWS.size(); row++) {
            String weight = ROWS.get(row).isOurs() ? " font-weight=\"600\"" : "";
            svg.text(LABELS - 8, top + row * ROW + 11, ROWS.get(row).label(), "text-anchor=\"end\"" + weight);
        }
        for (Call call : CALLS) {
            int left = LABELS + CALLS.indexOf(call) * PANEL;
            svg.text(left, top - 10, call.label(), "font-size=\"13\" font-weight=\"600\"");
            svg.line(Svg.GRID, 1, left, top - 3, left, top + ROWS.size() * ROW);
            List<Optional<Result>> bars = ROWS.stream()
                    .map(library -> Setup.of(library, keys).with(library.isNative() ? Jvm.JDK_25 : Jvm.JDK_17))
                    .map(setup -> results.of(setup.cell(call)))
                    .toList();
            drawBars(svg, left, top, bars);
        }
    }

    private static void drawBars(Svg svg, int left, int top, List<Optional<Result>> bars) {
        double least = bars.stream()
                .flatMap(Optional::stream)
                .mapToDouble(Result::mean)
                .min()
                .orElse(1);
        for (int row = 0; row < ROWS.size(); row++) {
            Library library = ROWS.get(row);
            int y = top + row * ROW;
            bars.get(row).ifPresent(result -> {
                double length = LONGEST_BAR * least / result.mean();
                double error = length * result.error() / result.mean();
                double end = Math.min(length + error, LONGEST_BAR + 10);
                svg.rectangle(
                        left,
                        y,
                        length,
                        ROW - 4,
                        library.isOurs() ? "#3d8be0" : library.isNative() ? "#aab2bb" : "#e3a75c");
                svg.line(Svg.INK, 1, left + Math.max(0, length - error), y + 6.5, left + end, y + 6.5);
                svg.text(left + end + 4, y + 11, Figures.plain(1000 / result.mean()), "font-size=\"11\"");
            });
        }
    }
}
