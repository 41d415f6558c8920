package io.bloomline.bench;

import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Setup;
import io.bloomline.bench.report.Page;
import io.bloomline.bench.run.Campaign;
import io.bloomline.bench.run.Conditions;
import io.bloomline.bench.run.Jdk;
import io.bloomline.bench.run.ResultFiles;
import io.bloomline.bench.run.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code bench/run}. */
@Command(
        name = "bench/run",
        sortOptions = false,
        usageHelpWidth = 110,
        description =
                "Compares Bloomline with other filters. A full run writes docs/benchmarks.md and its charts; any other writes its page beside its raw results.")
public final class Main implements Callable<Integer> {
    @Option(names = "--quick", description = "Fewer cells, shorter iterations and one pass.")
    boolean quick;

    @Option(names = "--smoke", description = "Every cell on a small filter for an instant. The figures mean nothing.")
    boolean smoke;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "SECTION",
            description = "Run these sections and keep the others' results: ${COMPLETION-CANDIDATES}.")
    List<Section> only = new ArrayList<>();

    @Option(
            names = "--match",
            paramLabel = "REGEX",
            description =
                    "Run the cells whose name has a match. This is a trial: it has results of its own, and prints the goals that they decide.")
    @Nullable
    Pattern match;

    @Option(names = "--list", description = "Print the names of the chosen cells, and run nothing.")
    boolean list;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "The threads to compare with one. Default: ${DEFAULT-VALUE}.")
    int threads = 2;

    @Option(
            names = "--hosts",
            paramLabel = "FILE",
            description = "Host names to use as keys, one to a line, or a hosts file. Default: synthetic names.")
    @Nullable
    Path hosts;

    @Option(
            names = "--hosts-credit",
            paramLabel = "MARKDOWN",
            description = "Where the host names come from, for the page to say.")
    String hostsCredit = "";

    @Option(
            names = "--jdk",
            paramLabel = "HOME",
            description =
                    "A JDK to measure on; give one or two. Default: the oldest from 17 and the newest, among this one and its neighbours.")
    List<Path> jdkHomes = new ArrayList<>();

    @Option(
            names = "--boost",
            paramLabel = "DIR",
            description = "The folder with the headers of Boost 1.90 or later, if g++ does not find them.")
    @Nullable
    Path boost;

    @Option(
            names = "--passes",
            paramLabel = "N",
            description =
                    "The most forks of each cell that decides a goal, or that matches. Default: 5 in a full run, otherwise 1.")
    @Nullable
    Integer passes;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "Start no repeat that would end after this time. Default: ${DEFAULT-VALUE}.")
    double minutes = 32;

    @Option(
            names = "--fill-all",
            description = "Fill even the slow peers' large filters key by key, which takes hours.")
    boolean fillAll;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "One more option for every fork.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--wrap",
            split = " ",
            paramLabel = "COMMAND",
            description = "Run each fork under a command, such as 'perf record -o perf.data'.")
    List<String> wrapper = new ArrayList<>();

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Where raw results go. Default: a folder in bench/target/results.")
    @Nullable
    Path results;

    @Option(names = "--report", description = "Measure nothing, and write the page from the results that are there.")
    boolean reportOnly;

    @Option(names = "--publish", description = "Write the page to docs/ from a quick or partial run too.")
    boolean publish;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    private final Path root = Path.of(System.getProperty("bloomline.root", "")).toAbsolutePath();

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (!(e instanceof IllegalArgumentException
                            || e instanceof InterruptedException
                            || e instanceof IOException)) {
                        throw e;
                    }
                    command.getErr().println("bench/run: " + (e instanceof IOException ? e : e.getMessage()));
                    return CommandLine.ExitCode.USAGE;
                });
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkOptions();
        Mode mode = smoke ? Mode.SMOKE : quick ? Mode.QUICK : Mode.FULL;
        Settings settings = settings(mode);
        List<Job> jobs = chosenJobs(settings.matrix());
        if (list) {
            jobs.forEach(job -> job.cells().forEach(cell -> System.out.println(job.section() + "\t" + cell.name())));
            return 0;
        }
        require(match == null || results == null, "--match keeps its results apart, so it takes no --results");
        Path usual = root.resolve("bench/target/results").resolve(match != null ? "trial" : Setup.word(mode));
        ResultFiles files =
                new ResultFiles(Files.createDirectories(results != null ? results.toAbsolutePath() : usual));
        int failures = reportOnly ? 0 : measure(settings, jobs, files);
        report(files, true);
        return failures == 0 ? 0 : 1;
    }

    /** Only the results of a whole, full run replace the published page unasked. */
    private void report(ResultFiles files, boolean finished) throws IOException {
        Conditions conditions = Conditions.read(files.folder())
                .orElseThrow(() -> new IllegalArgumentException("there are no results in " + files.folder()));
        Matrix matrix = conditions.matrix();
        Page page = new Page(files.read(), conditions);
        page.verdicts().forEach(System.out::println);
        boolean whole = matrix.mode() == Mode.FULL && files.cover(matrix.jobs());
        boolean toDocs = finished && match == null && (publish || whole);
        System.out.println("Wrote " + page.write(toDocs ? root.resolve("docs") : files.folder(), hostsCredit));
    }

    /** Ends the fork that is running, and leaves a page of what has been measured. */
    private void stopEarly(ResultFiles files) {
        ProcessHandle.current().children().forEach(ProcessHandle::destroy);
        try {
            report(files, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int measure(Settings settings, List<Job> jobs, ResultFiles files) throws IOException, InterruptedException {
        Conditions conditions = Conditions.of(settings);
        if (match != null || only.isEmpty()) {
            files.forgetAll();
        } else {
            Conditions.read(files.folder()).ifPresent(conditions::requireSameAs);
        }
        conditions.write(files.folder());
        Thread onInterrupt = new Thread(() -> stopEarly(files));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        int mostPasses =
                passes != null ? passes : match != null ? 1 : settings.matrix().mode().passes;
        int failures = new Campaign(settings, files)
                .run(jobs, mostPasses, match != null, Duration.ofSeconds((long) (60 * minutes)));
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        return failures;
    }

    private void checkOptions() {
        require(threads >= 2, "--threads must be 2 or more, since one thread is always measured");
        require(passes == null || passes >= 1, "--passes must be 1 or more");
        require(!(quick && smoke), "--quick and --smoke exclude each other");
        require(!publish || !smoke && match == null, "neither --smoke nor --match gives a page fit to publish");
        require(jdkHomes.size() <= 2, "--jdk takes at most two JDKs");
        require(hosts == null || Files.isRegularFile(hosts), "--hosts: " + hosts + " is not a file");
        require(
                boost == null || Files.exists(boost.resolve("boost/bloom.hpp")),
                "--boost: " + boost + " has no boost/bloom.hpp");
    }

    private Settings settings(Mode mode) throws IOException {
        NavigableMap<Integer, Jdk> jdks = new TreeMap<>();
        for (Path home : jdkHomes) {
            Jdk jdk = Jdk.at(home);
            jdks.put(jdk.feature(), jdk);
        }
        if (jdks.isEmpty()) {
            Jdk.discover().forEach(jdk -> jdks.putIfAbsent(jdk.feature(), jdk));
        }
        Matrix matrix = new Matrix(jdks.firstKey(), jdks.lastKey(), threads, mode);
        return new Settings(root, matrix, jdks, hosts, boost, !fillAll, jvmOptions, wrapper);
    }

    private List<Job> chosenJobs(Matrix matrix) {
        List<Job> jobs = matrix.jobs().stream()
                .filter(job -> only.isEmpty() || only.contains(job.section()))
                .map(job -> job.keeping(
                        cell -> match == null || match.matcher(cell.name()).find()))
                .filter(job -> !job.cells().isEmpty())
                .toList();
        require(!jobs.isEmpty(), "no cell matches " + match + ": --list prints their names");
        return jobs;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
