package io.bloomline.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.run.Conditions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes benchmarks.md and its charts, by filling in the template's {@code {{names}}}. */
public final class Page {
    private static final Pattern NAME = Pattern.compile("\\{\\{(\\w+)}}");

    private final Results results;
    private final Conditions conditions;
    private final Matrix matrix;
    private final Map<String, GoalTable> goals;

    public Page(Results results, Conditions conditions) {
        this.results = results;
        this.conditions = conditions;
        this.matrix = conditions.matrix();
        this.goals = new Goals(results, matrix).tables();
    }

    /** Returns the page's path. {@code hostsCredit} is Markdown that says where the host names come from, or empty. */
    public Path write(Path folder, String hostsCredit) throws IOException {
        Map<String, String> parts = new HashMap<>(conditions.facts());
        parts.putAll(new Timings(results, matrix).tables());
        goals.forEach((name, table) -> parts.put(name, table.toString()));
        parts.put("threadCount", String.valueOf(matrix.threads()));
        parts.put("hostsCredit", hostsCredit.isEmpty() ? "" : " They come from " + hostsCredit + ".");
        parts.put("tally", tally());
        parts.put("effort", effort());
        parts.put("spread", spread());
        parts.put("native", results.nativeVersions().orElse("not measured in this run"));
        Path images = Files.createDirectories(folder.resolve("images"));
        Files.writeString(images.resolve("benchmark-headline.svg"), HeadlineChart.draw(results, conditions));
        Files.writeString(images.resolve("benchmark-sizes.svg"), SizeChart.draw(results, matrix));
        String page = NAME.matcher(template())
                .replaceAll(
                        name -> Matcher.quoteReplacement(Objects.requireNonNull(parts.get(name.group(1)), name.group())
                                .stripTrailing()));
        return Files.writeString(folder.resolve("benchmarks.md"), page);
    }

    /** The goals that the results decide, a line for each. */
    public List<String> verdicts() {
        return goals.values().stream()
                .flatMap(GoalTable::measuredLines)
                .map(line -> line.replace("**missed**", "MISSED").replace("\u2264", "<="))
                .toList();
    }

    private String tally() {
        List<Check> checks = goals.values().stream().flatMap(GoalTable::checks).toList();
        long measured = checks.stream().filter(Check::isMeasured).count();
        long met = checks.stream().filter(Check::isMet).count();
        return Figures.format(
                        "Of the %d figures that the project sets a goal for, %d meet it and %d miss it",
                        checks.size(), met, measured - met)
                + (measured < checks.size()
                        ? Figures.format("; %d were not measured.", checks.size() - measured)
                        : ".");
    }

    private String effort() {
        Mode mode = matrix.mode();
        String kind = switch (mode) {
            case FULL -> "A full run";
            case QUICK -> "A quick run, so expect more noise than in a full one";
            case SMOKE -> "**A smoke test on small filters, whose figures mean nothing**";
        };
        return Figures.format(
                "%s: each cell warms up for %d ms (a batch for twice that), then takes the median of %d iterations of %d ms.",
                kind, mode.warmUpMillis, mode.iterations, mode.iterationMillis);
    }

    /** How far forks of the same cell lie apart, which bounds how finely a ratio can be read. */
    private String spread() {
        List<double[]> repeated = matrix.jobs().stream()
                .filter(Job::decidesGoal)
                .flatMap(job -> job.cells().stream())
                .map(results::nanosByFork)
                .filter(forks -> forks.length > 1)
                .toList();
        if (repeated.isEmpty()) {
            return "No cell ran in more than one fork.";
        }
        double[] ranges = repeated.stream()
                .mapToDouble(forks -> {
                    DoubleSummaryStatistics times = Arrays.stream(forks).summaryStatistics();
                    return 100 * (times.getMax() - times.getMin()) / Results.median(forks);
                })
                .toArray();
        return Figures.format(
                "The cells behind the main goals ran in %.0f forks as a rule, and show their median. The fastest and slowest"
                        + " fork of such a cell typically lie %.0f%% apart, and at worst %.0f%%. Most other cells ran in one fork.",
                Results.median(
                        repeated.stream().mapToDouble(forks -> forks.length).toArray()),
                Results.median(ranges),
                Arrays.stream(ranges).max().orElseThrow());
    }

    private static String template() throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream("benchmarks.md"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
