package io.bloomline.bench.run;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.report.Page;
import io.bloomline.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the cells of the plan, keeps each result as it comes, and writes the page. */
@Command(
        name = "bench/run",
        description = {
            "Runs the benchmark, keeps JMH's results in bench/results, and writes a page beside them.",
            "A run of everything, and --report, also rewrite docs/benchmarks.md."
        })
public final class Main implements Callable<Integer> {
    private final Path root = Path.of(System.getProperty("bloomline.root", "."));

    @Parameters(paramLabel = "SECTION", description = "Run only these sections, and keep the others' results.")
    private List<String> sections = new ArrayList<>();

    @Option(names = "--match", paramLabel = "REGEX", description = "Run only the cells with this in their names.")
    private @Nullable Pattern match;

    @Option(names = "--resume", description = "Run only the cells that have no result yet.")
    private boolean resume;

    @Option(names = "--list", description = "Name the cells, and run nothing.")
    private boolean list;

    @Option(names = "--report", description = "Write the page from the results that are kept, and run nothing.")
    private boolean report;

    @Option(names = "--effort", description = "smoke (tiny filters), normal (20 minutes) or long (hours).")
    private Effort effort = Effort.NORMAL;

    @Option(names = "--boost", paramLabel = "FOLDER", description = "The folder that holds Boost's boost/ headers.")
    private @Nullable Path boostHeaders;

    @Option(names = "--flag", paramLabel = "FLAG", description = "Give this flag to every timed JVM.")
    private List<String> flags = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    System.err.println("bench/run: " + (e.getMessage() == null ? e : e.getMessage()));
                    return 2;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Results results =
                new Results(root.resolve("bench/results/" + effort.name().toLowerCase(Locale.ROOT)));
        List<Section> chosen = sections.isEmpty()
                ? Plan.SECTIONS
                : sections.stream().map(Plan::section).toList();
        if (list) {
            chosen.forEach(
                    section -> cells(section).forEach(cell -> System.out.println(section.name() + " " + cell.name())));
            return 0;
        }
        int failures = report ? 0 : measure(chosen, results);
        System.out.println("Wrote " + Page.write(results, results.folder()));
        if (effort != Effort.SMOKE && (report || sections.isEmpty() && match == null)) {
            System.out.println("Wrote " + Page.write(results, root.resolve("docs")));
        }
        if (failures > 0) {
            System.err.println(failures + " cells failed. --resume runs them again.");
        }
        return failures > 0 ? 1 : 0;
    }

    /** Cells that are compared run close together, since a machine's speed drifts. */
    private List<Cell> cells(Section section) {
        return section.cells().stream()
                .filter(cell -> match == null || match.matcher(cell.name()).find())
                .sorted(Comparator.comparing((Cell cell) -> cell.setup().keys()).thenComparing(Cell::call))
                .toList();
    }

    /** Returns the count of cells that failed. */
    private int measure(List<Section> chosen, Results results) throws IOException, InterruptedException {
        results.begin(new Results.Conditions(Machine.describe(), effort.describe(), flags));
        if (!resume) {
            // So that a run that is stopped early leaves no old results among its new ones.
            for (Section section : chosen) {
                for (Cell cell : cells(section)) {
                    Files.deleteIfExists(results.file(cell));
                }
            }
        }
        BoostRun boost = new BoostRun(root, boostHeaders);
        List<Cell> failed = new ArrayList<>();
        long start = System.nanoTime();
        for (Section section : chosen) {
            for (Cell cell : cells(section)) {
                if (Files.exists(results.file(cell)) || failed.contains(cell)) {
                    continue;
                }
                Path log = results.folder().resolve(cell.name() + ".log");
                String outcome;
                try {
                    run(cell, boost, results.file(cell), log);
                    outcome = results.of(cell).orElseThrow().toString();
                } catch (IOException | RunnerException e) {
                    failed.add(cell);
                    outcome = "FAILED: " + e.getMessage() + "; see " + log;
                }
                long seconds = (System.nanoTime() - start) / 1_000_000_000;
                System.out.printf(
                        "%3d:%02d %-9s %-62s %s%n", seconds / 60, seconds % 60, section.name(), cell.name(), outcome);
            }
        }
        return failed.size();
    }

    private void run(Cell cell, BoostRun boost, Path result, Path log)
            throws IOException, InterruptedException, RunnerException {
        Path draft = result.resolveSibling("draft.json");
        if (cell.setup().library().isNative()) {
            boost.run(cell, effort, draft, log);
        } else {
            new Runner(JmhRun.options(cell, effort, draft, log)
                            .jvm(JmhRun.java(cell.setup().jvm().version()))
                            .jvmArgs(JmhRun.flags(cell.setup(), flags))
                            .build())
                    .run();
        }
        Files.move(draft, result);
    }
}
