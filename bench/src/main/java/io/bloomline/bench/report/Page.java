package io.bloomline.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.bloomline.bench.LatencyBenchmark;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Call;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Jvm;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Setup;
import io.bloomline.bench.report.LineChart.Panel;
import io.bloomline.bench.report.LineChart.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the page from its template, in which {@code {{name}}} or {@code {{name section}}} stands for figures. */
public record Page(Results results, String machine) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\S+) ?(\\S*)}}");

    /** Returns the page's path. Its charts go into {@code images} beside it. */
    public static Path write(Results results, Path folder) throws IOException {
        if (!Files.exists(results.machineFile())) {
            throw new IOException("there are no results in " + results.folder());
        }
        Page page = new Page(results, Files.readString(results.machineFile()));
        Path images = Files.createDirectories(folder.resolve("images"));
        Files.writeString(images.resolve("benchmark-headline.svg"), HeadlineChart.draw(results, page.machine));
        Files.writeString(images.resolve("benchmark-sizes.svg"), page.sizeChart());
        Files.writeString(images.resolve("benchmark-latency.svg"), page.latencyChart());
        String template = Resources.toString(Resources.getResource(Page.class, "benchmarks.md"), UTF_8);
        String text = PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(page.fill(found.group(1), found.group(2))));
        return Files.writeString(folder.resolve("benchmarks.md"), text);
    }

    private String fill(String name, String section) {
        return switch (name) {
            case "times" -> new Tables(results).times(Plan.section(section));
            case "latencies" -> new Tables(results).latencies(Plan.section(section));
            case "speeds" -> new Tables(results).speeds(Plan.section(section));
            case "ratios" -> new Ratios(results).table(Plan.section(section).comparisons());
            case "losses" -> new Ratios(results).losses();
            case "machine" -> machine;
            case "tuned" -> String.join(" ", Jvm.TUNED.flags());
            case "jdks" -> versions(library -> !library.isNative());
            case "boost" -> versions(Library::isNative);
            default -> throw new IllegalArgumentException("the template has an unknown placeholder: " + name);
        };
    }

    private String versions(Predicate<Library> libraries) {
        String versions = Plan.SECTIONS.stream()
                .flatMap(section -> section.cells().stream())
                .filter(cell -> libraries.test(cell.setup().library()))
                .flatMap(cell -> results.of(cell).stream())
                .map(Result::jdkVersion)
                .distinct()
                .collect(Collectors.joining(" and "));
        return versions.isEmpty() ? Tables.MISSING : versions;
    }

    private String sizeChart() {
        Set<Cell> cells = Plan.section("sizes").cells();
        List<Long> sizes =
                cells.stream().map(cell -> cell.setup().keys()).distinct().toList();
        List<Library> libraries =
                cells.stream().map(cell -> cell.setup().library()).distinct().toList();
        List<Panel> panels = cells.stream()
                .map(Cell::call)
                .distinct()
                .map(call -> new Panel(
                        call.label(),
                        libraries.stream()
                                .map(library -> times(library, call, sizes))
                                .toList()))
                .toList();
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        List<String> labels = sizes.stream().map(compact::format).toList();
        return new LineChart(
                        "The time for a key, by the keys in the filter",
                        "Lower is faster. Long keys at a 1% rate, on JDK 17. Whiskers are 99.9% confidence intervals.",
                        labels,
                        panels)
                .draw(libraries.stream().map(Library::label).toList());
    }

    private List<Point> times(Library library, Call call, List<Long> sizes) {
        return sizes.stream()
                .map(keys -> results.of(Setup.of(library, keys).cell(call))
                        .map(result -> new Point(result.mean(), result.error()))
                        .orElse(new Point(Double.NaN, 0)))
                .toList();
    }

    private String latencyChart() {
        List<Cell> cells = Plan.section("latency").cells().stream()
                .filter(cell -> cell.call() == Call.LATENCY)
                .toList();
        List<List<Point>> lines = cells.stream()
                .map(results::of)
                .map(result -> LatencyBenchmark.PERCENTILES.stream()
                        .map(percentile -> result.map(found -> found.fact("p" + percentile)))
                        .map(nanos -> new Point(nanos.orElse(Double.NaN), 0))
                        .toList())
                .toList();
        return new LineChart(
                        "The latency of an add, from when it was due",
                        "Lower is better. A million adds arrive each second, while another thread saves, swaps, opens and closes filters.",
                        LatencyBenchmark.PERCENTILES.stream()
                                .map(Tables::percentileLabel)
                                .toList(),
                        List.of(new Panel("", lines)))
                .draw(cells.stream().map(cell -> cell.setup().label()).toList());
    }
}
