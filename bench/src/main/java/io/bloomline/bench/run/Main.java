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
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the cells of the plan, keeps each result as it comes, and writes the page. */
@Command(
        name = "bench/run",
        description = {
            "Runs the benchmarks, keeps JMH's results in bench/results, and writes a page beside them.",
            "A run of everything, and --report, also rewrite docs/benchmarks.md."
        })
public final class Main implements Callable<Integer> {
    private final Path root = Path.of(System.getProperty("bloomline.root", "."));
    private final Results results = new Results(root.resolve("bench/results"));

    @Parameters(paramLabel = "SECTION", description = "Run only these sections, and keep the others' results.")
    private List<String> sections = new ArrayList<>();

    @Option(names = "--match", paramLabel = "REGEX", description = "Run only the cells with this in their names.")
    private Pattern match = Pattern.compile("");

    @Option(names = "--resume", description = "Run only the cells that have no result yet.")
    private boolean resume;

    @Option(names = "--report", description = "Write the page from the results that are kept, and run nothing.")
    private boolean report;

    @Option(names = "--boost", paramLabel = "FOLDER", description = "The folder that holds Boost's boost/ headers.")
    private Path boostHeaders = Path.of("/usr/include");

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    System.err.println("bench/run: " + (e.getMessage() == null ? e : e.getMessage()));
                    return 2;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        int failures = report ? 0 : measure(chosenCells());
        System.out.println("Wrote " + Page.write(results, results.folder()));
        if (report || sections.isEmpty() && match.pattern().isEmpty()) {
            System.out.println("Wrote " + Page.write(results, root.resolve("docs")));
        }
        if (failures > 0) {
            System.err.println(failures + " cells failed. --resume runs them again.");
        }
        return failures > 0 ? 1 : 0;
    }

    /** Cells that are compared run close together, since a machine's speed drifts. */
    private List<Cell> chosenCells() {
        List<Section> chosen = sections.isEmpty()
                ? Plan.SECTIONS
                : sections.stream().map(Plan::section).toList();
        Comparator<Cell> order =
                Comparator.comparing((Cell cell) -> cell.setup().keys()).thenComparing(Cell::call);
        return chosen.stream()
                .flatMap(section -> section.cells().stream().sorted(order))
                .distinct()
                .filter(cell -> match.matcher(cell.name()).find())
                .toList();
    }

    /** Returns the count of cells that failed. */
    private int measure(List<Cell> cells) throws IOException, InterruptedException {
        Files.createDirectories(results.folder());
        Files.writeString(results.machineFile(), Machine.describe());
        if (!resume) {
            // So that a run that is stopped early leaves no old results among its new ones.
            for (Cell cell : cells) {
                Files.deleteIfExists(results.file(cell));
            }
        }
        BoostRun boost = new BoostRun(root, boostHeaders);
        Path draft = results.folder().resolve("draft.json");
        long start = System.nanoTime();
        int failures = 0;
        for (Cell cell : cells) {
            if (Files.exists(results.file(cell))) {
                continue;
            }
            Path log = results.folder().resolve(cell.name() + ".log");
            long seconds = (System.nanoTime() - start) / 1_000_000_000;
            System.out.printf("%3d:%02d %-66s ", seconds / 60, seconds % 60, cell.name());
            try {
                if (cell.setup().library().isNative()) {
                    boost.run(cell, draft, log);
                } else {
                    JmhRun.run(cell, draft, log);
                }
                Files.move(draft, results.file(cell));
                System.out.println(results.of(cell).orElseThrow());
            } catch (IOException | RunnerException e) {
                failures++;
                System.out.println("FAILED: " + e.getMessage() + "; see " + log);
            }
        }
        return failures;
    }
}
