package io.bloomline.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.bloomline.bench.Facts;
import io.bloomline.bench.LatencyBenchmark;
import io.bloomline.bench.keys.Names;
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
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes the page from its template, in which {@code {{name}}} or {@code {{name section}}} stands for figures. */
public final class Page {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\S+) ?(\\S*)}}");

    private final Results results;
    private final Results.Conditions conditions;

    private Page(Results results) throws IOException {
        this.results = results;
        this.conditions = results.conditions();
    }

    /** Returns the page's path. Its charts go into {@code images} beside it. */
    public static Path write(Results results, Path folder) throws IOException {
        Page page = new Page(results);
        Path images = Files.createDirectories(folder.resolve("images"));
        Files.writeString(
                images.resolve("benchmark-headline.svg"), HeadlineChart.draw(results, page.conditions.machine()));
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
            case "ratios" -> new Ratios(results).table(Plan.section(section));
            case "losses" -> new Ratios(results).losses();
            case "machine" -> conditions.machine();
            case "effort" -> conditions.effort();
            case "flags" -> conditions.flags().isEmpty() ? "none" : code(conditions.flags());
            case "tuned" -> code(Jvm.TUNED.flags());
            case "jdks" -> versions(library -> !library.isNative());
            case "boost" -> versions(Library::isNative);
            case "vector" ->
                Figures.whole(measured(Library::isOurs)
                        .filter(result -> result.fact(Facts.VECTOR_PATH) > 0)
                        .count());
            case "hostBytes" -> meanLength(Names::host);
            case "urlBytes" -> meanLength(Names::url);
            default -> throw new IllegalArgumentException("the template has an unknown placeholder: " + name);
        };
    }

    private static String code(List<String> flags) {
        return "`" + String.join(" ", flags) + "`";
    }

    private Stream<Result> measured(Predicate<Library> libraries) {
        return Plan.SECTIONS.stream()
                .flatMap(section -> section.cells().stream())
                .distinct()
                .filter(cell -> libraries.test(cell.setup().library()))
                .flatMap(cell -> results.of(cell).stream());
    }

    private String versions(Predicate<Library> libraries) {
        String versions = measured(libraries).map(Result::jdkVersion).distinct().collect(Collectors.joining(" and "));
        return versions.isEmpty() ? Tables.MISSING : versions;
    }

    private static String meanLength(LongFunction<String> key) {
        return Figures.whole(LongStream.range(0, 3 * Plan.SMALL)
                .mapToInt(id -> key.apply(id).length())
                .average()
                .orElseThrow());
    }

    private String sizeChart() {
        List<Cell> cells = Plan.section("sizes").cells();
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
                .draw(cells.stream().map(cell -> Labels.of(cell.setup())).toList());
    }
}
