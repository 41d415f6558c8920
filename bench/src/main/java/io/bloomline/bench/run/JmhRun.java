package io.bloomline.bench.run;

import io.bloomline.bench.Facts;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Turns a cell into the options of a JMH run. */
final class JmhRun {
    private static final Path JDKS = Path.of("/usr/lib/jvm");

    private JmhRun() {}

    static ChainedOptionsBuilder options(Cell cell, Effort effort, Path result, Path log) {
        Setup setup = cell.setup();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(cell.call().benchmark() + "$")
                .param("library", setup.library().name())
                .param("keys", String.valueOf(effort.keys(setup.keys())))
                .param("rate", String.valueOf(setup.rate()))
                .param("form", setup.form().name())
                .param("crowded", String.valueOf(setup.crowded()))
                .param("probes", String.valueOf(probes(cell, effort)))
                .param("adds", String.valueOf(effort.keys(cell.latencyAdds())))
                .threads(setup.threads())
                .forks(effort.forks(cell))
                .addProfiler(Facts.class)
                .shouldFailOnError(true)
                .resultFormat(ResultFormatType.JSON)
                .result(result.toString())
                .output(log.toString());
        cell.call().params().forEach(options::param);
        if (cell.call().isLookup()) {
            options.addProfiler(GCProfiler.class);
        }
        if (!cell.call().isLatency()) {
            TimeValue time = TimeValue.milliseconds(effort.iterationMillis);
            options.warmupIterations(effort.warmUps).warmupTime(time);
            options.measurementIterations(effort.iterations).measurementTime(time);
        }
        return options;
    }

    /** Keys that are objects take longer to make, so there are fewer. */
    static long probes(Cell cell, Effort effort) {
        return effort.keys(cell.setup().form() == Form.LONG ? 2_000_000 : 1_000_000);
    }

    static String[] flags(Setup setup, List<String> usersFlags) {
        List<String> flags = new ArrayList<>(setup.jvm().flags());
        if (setup.library() == Library.DATASKETCHES) {
            flags.add("--add-modules=jdk.incubator.foreign");
        }
        flags.addAll(usersFlags);
        return flags.toArray(String[]::new);
    }

    /** Returns the {@code java} of the JDK that JAVA17_HOME or the like names, else of this JDK or an installed one. */
    static String java(int version) throws IOException {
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
