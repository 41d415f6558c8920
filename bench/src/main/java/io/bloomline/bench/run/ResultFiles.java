package io.bloomline.bench.run;

import io.bloomline.bench.plan.Job;
import io.bloomline.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Raw results on disk: a file for each fork, so that any part of a run can be lost or repeated alone. */
public record ResultFiles(Path folder) {
    private static final String ENDING = ".tsv";
    private static final Pattern NAME = Pattern.compile(".*_pass\\d+\\.tsv");

    void write(Job job, int pass, List<String> lines) throws IOException {
        Path draft = Files.write(folder.resolve("draft"), lines);
        Files.move(draft, folder.resolve(prefix(job) + pass + ENDING), StandardCopyOption.ATOMIC_MOVE);
    }

    void forget(Job job) throws IOException {
        deleteStartingWith(prefix(job));
    }

    public void forgetAll() throws IOException {
        deleteStartingWith("");
    }

    public boolean cover(List<Job> jobs) {
        return jobs.stream().allMatch(job -> Files.exists(folder.resolve(prefix(job) + 1 + ENDING)));
    }

    public Results read() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : startingWith("")) {
            lines.addAll(Files.readAllLines(file));
        }
        return new Results(lines);
    }

    private static String prefix(Job job) {
        return job.section() + "_" + job.setup().name().replace(' ', '_') + "_pass";
    }

    private void deleteStartingWith(String prefix) throws IOException {
        for (Path file : startingWith(prefix)) {
            Files.delete(file);
        }
    }

    private List<Path> startingWith(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix)
                            && NAME.matcher(file.getFileName().toString()).matches())
                    .sorted()
                    .toList();
        }
    }
}
