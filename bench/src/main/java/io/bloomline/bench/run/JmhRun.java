package io.bloomline.bench.run;

import io.bloomline.bench.Facts;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Call;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Plan;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Times a cell with JMH. */
final class JmhRun {
    private static final Path JDKS = Path.of("/usr/lib/jvm");

    /**
     * A default heap keeps growing into pages that it has never used, for seconds. A peer that makes garbage would be
     * timed on those page faults, at up to ten times its steady cost. This heap reuses its young pages within the warm-up.
     */
    private static final List<String> STEADY_HEAP = List.of("-Xms4g", "-Xmx4g", "-Xmn128m");

    private JmhRun() {}

    static void run(Cell cell, Path result, Path log) throws IOException, RunnerException {
        Library library = cell.setup().library();
        List<String> flags = new ArrayList<>(cell.setup().jvm().flags());
        // Opening a filter is the one timed call in which Bloomline makes garbage too.
        if (library.isPeer() && !cell.call().isLatency() || cell.call() == Call.OPEN_MANY) {
            flags.addAll(STEADY_HEAP);
        }
        if (library == Library.DATASKETCHES) {
            flags.add("--add-modules=jdk.incubator.foreign");
        }
        ChainedOptionsBuilder options = options(cell, result, log)
                // Keys that are objects take longer to make, so there are fewer.
                .param("probes", cell.setup().form() == Form.LONG ? "2000000" : "1000000")
                .forks(Plan.forks(cell))
                .jvm(java(cell.setup().jvm().version()))
                .jvmArgs(flags.toArray(String[]::new));
        if (!cell.call().isLatency()) {
            // Caffeine's adds cause long collections. One that filled a short iteration would weigh too much in the
            // mean.
            TimeValue time = TimeValue.milliseconds(library == Library.CAFFEINE && cell.call() == Call.ADD ? 300 : 50);
            options.warmupIterations(12)
                    .warmupTime(time)
                    .measurementIterations(10)
                    .measurementTime(time);
        }
        new Runner(options.build()).run();
    }

    /** What to run and where to put the result, but not for how long. */
    static ChainedOptionsBuilder options(Cell cell, Path result, Path log) {
        Setup setup = cell.setup();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(cell.call().benchmark() + "$")
                .param("library", setup.library().name())
                .param("keys", String.valueOf(setup.keys()))
                .param("rate", String.valueOf(setup.rate()))
                .param("form", setup.form().name())
                .param("crowded", String.valueOf(setup.crowded()))
                .param("adds", String.valueOf(cell.latencyAdds()))
                .threads(setup.threads())
                .addProfiler(Facts.class)
                .shouldFailOnError(true)
                .resultFormat(ResultFormatType.JSON)
                .result(result.toString())
                .output(log.toString());
        cell.call().params().forEach(options::param);
        if (cell.call().isLookup()) {
            options.addProfiler(GCProfiler.class);
        }
        return options;
    }

    /** Returns the {@code java} of the JDK that JAVA17_HOME or the like names, else of this JDK or an installed one. */
    private static String java(int version) throws IOException {
        String variable = "JAVA" + version + "_HOME";
        List<Path> homes = new ArrayList<>();
        Stream.ofNullable(System.getenv(variable)).map(Path::of).forEach(homes::add);
        homes.add(Path.of(System.getProperty("java.home")));
        if (Files.isDirectory(JDKS)) {
            try (Stream<Path> installed = Files.list(JDKS)) {
                installed.sorted().forEach(homes::add);
            }
        }
        for (Path home : homes) {
            Path release = home.resolve("release");
            if (Files.isRegularFile(release) && Files.readString(release).contains("JAVA_VERSION=\"" + version)) {
                return home.resolve("bin/java").toString();
            }
        }
        throw new IOException("no JDK " + version + " was found: set " + variable);
    }
}
