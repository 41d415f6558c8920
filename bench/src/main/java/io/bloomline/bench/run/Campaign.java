package io.bloomline.bench.run;

import io.bloomline.bench.measure.Metric;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs each job once, then those that decide a goal again and again while time remains. A pass runs a library and its
 * rivals close together, so that a machine's slow spell meets both.
 */
public final class Campaign {
    private final Launcher launcher;
    private final ResultFiles files;
    private final long started = System.nanoTime();
    private final Map<Job, Duration> took = new HashMap<>();
    private int failures;

    public Campaign(Settings settings, ResultFiles files) throws IOException {
        this.files = files;
        this.launcher =
                new Launcher(settings, Files.createDirectories(files.folder().resolve("scratch")));
    }

    /** Returns the number of forks that failed. The first pass is always completed. */
    public int run(List<Job> jobs, int passes, boolean repeatAll, Duration limit)
            throws IOException, InterruptedException {
        for (Job job : jobs) {
            files.forget(job);
        }
        for (Job job : jobs) {
            run(job, 1);
        }
        for (int pass = 2; pass <= passes; pass++) {
            for (Job job : jobs) {
                if (repeatAll || job.decidesGoal()) {
                    if (elapsed().plus(took.get(job)).compareTo(limit) > 0) {
                        return failures;
                    }
                    run(job, pass);
                }
            }
        }
        return failures;
    }

    private void run(Job job, int pass) throws IOException, InterruptedException {
        Duration before = elapsed();
        List<String> lines;
        try {
            lines = launcher.run(job);
        } catch (IllegalStateException e) {
            failures++;
            System.err.println(job.setup().name() + " failed: " + e.getMessage());
            lines = List.of(Metric.SKIPPED.line(job.setup().name(), "failed in this run"));
        }
        files.write(job, pass, lines);
        Duration now = elapsed();
        took.put(job, now.minus(before));
        System.out.printf(
                Locale.ROOT,
                "%2d:%02d %-8s %-44s %s%n",
                now.toMinutes(),
                now.toSecondsPart(),
                job.section(),
                job.setup().name(),
                Progress.describe(job, new Results(lines)));
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }
}
