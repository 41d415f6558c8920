package io.bloomline.bench.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.OutOfReach;
import io.bloomline.bench.measure.Fork;
import io.bloomline.bench.measure.Metric;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs a job in a process of its own, and returns its raw results. */
final class Launcher {
    private static final String HUGE_HEAP = "-XX:+UseTransparentHugePages";
    private static final String TUNABLES = "GLIBC_TUNABLES";
    private static final String HUGE_MALLOC = "glibc.malloc.hugetlb=1";

    /** The statuses after SIGINT and SIGTERM. */
    private static final Set<Integer> STOPPED_BY_USER = Set.of(130, 143);

    private static final Pattern RESULT = Pattern.compile("[^\t]+\t[a-z-]+\t[^\t]+");

    private final Settings settings;
    private final Path scratch;
    private final Mode mode;
    private final Calibration calibration;
    private final NativeReferences natives;

    Launcher(Settings settings, Path scratch) {
        this.settings = settings;
        this.scratch = scratch;
        mode = settings.matrix().mode();
        calibration = new Calibration(mode);
        natives = new NativeReferences(settings.root(), scratch, settings.boost());
    }

    /** Throws {@link IllegalStateException}, with what the process wrote, if it fails. */
    List<String> run(Job job) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(settings.wrapper());
        try {
            command.addAll(job.setup().jdk() == Setup.NO_JDK ? natives.command(job, mode) : javaCommand(job));
        } catch (OutOfReach e) {
            return List.of(Metric.SKIPPED.line(job.setup().name(), String.valueOf(e.getMessage())));
        }
        Path log = scratch.resolve("last-fork.log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().remove(TUNABLES);
        if (wantsHugePages(job)) {
            builder.environment().put(TUNABLES, HUGE_MALLOC);
        }
        Process process = builder.start();
        if (settings.mayTile() && !process.waitFor(patienceMinutes(job), TimeUnit.MINUTES)) {
            process.destroyForcibly().waitFor();
            throw new IllegalStateException("it was still running after " + patienceMinutes(job) + " minutes");
        }
        int status = process.waitFor();
        if (STOPPED_BY_USER.contains(status)) {
            throw new InterruptedException("the run was stopped");
        }
        String output = new String(Files.readAllBytes(log), UTF_8);
        if (status != 0) {
            throw new IllegalStateException("its process ended with status " + status + ":\n" + output);
        }
        return output.lines()
                .filter(line -> line.startsWith(job.setup().name()))
                .filter(RESULT.asMatchPredicate())
                .toList();
    }

    /** Several times what a fork needs, so that one which hangs does not cost the whole run. */
    private static int patienceMinutes(Job job) {
        return job.setup().keys() >= Matrix.BILLION ? 6 : 2;
    }

    private static boolean wantsHugePages(Job job) {
        return job.setup().library() != Library.SMALL_PAGES;
    }

    private List<String> javaCommand(Job job) {
        Setup setup = job.setup();
        Jdk jdk = Objects.requireNonNull(settings.jdks().get(setup.jdk()));
        List<String> command =
                new ArrayList<>(List.of(jdk.home().resolve("bin/java").toString()));
        command.addAll(jdk.options());
        // Room for a filter on the heap, its serialized form and its successor. Untouched heap costs nothing.
        int gibibytes = setup.keys() >= Matrix.BILLION ? 6 : 3;
        command.addAll(List.of("-Xms" + gibibytes + "g", "-Xmx" + gibibytes + "g", "-Djava.io.tmpdir=" + scratch));
        if (wantsHugePages(job) && "Linux".equals(System.getProperty("os.name"))) {
            command.add(HUGE_HEAP);
        }
        command.addAll(Fork.harnessOptions());
        command.addAll(settings.jvmOptions());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Fork.class.getName()));
        double bitsPerKey = calibration.bitsPerKey(setup.library(), setup.rate());
        command.addAll(
                Fork.arguments(job, mode, bitsPerKey, Objects.toString(settings.hosts(), ""), settings.mayTile()));
        return command;
    }
}
