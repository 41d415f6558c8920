package io.bloomline.bench.report;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import io.bloomline.bench.plan.Cell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A folder with JMH's JSON for each cell that has been run, and the conditions that they share. */
public record Results(Path folder) {
    private static final Gson JSON = new Gson();

    public record Conditions(String machine, String effort, List<String> flags) {}

    public Path file(Cell cell) {
        return folder.resolve(cell.name() + ".json");
    }

    public Optional<Result> of(Cell cell) {
        if (!Files.exists(file(cell))) {
            return Optional.empty();
        }
        try {
            return Optional.of(JSON.fromJson(Files.readString(file(cell)), new TypeToken<List<Result>>() {})
                    .get(0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records the conditions, and refuses to mix results that were measured under others. */
    public void begin(Conditions now) throws IOException {
        if (Files.exists(conditionsFile()) && !conditions().equals(now)) {
            throw new IOException("the results in " + folder + " were measured under " + conditions() + ", and this run"
                    + " would be under " + now + ": move or delete that folder first");
        }
        Files.createDirectories(folder);
        Files.writeString(conditionsFile(), JSON.toJson(now));
    }

    Conditions conditions() throws IOException {
        if (!Files.exists(conditionsFile())) {
            throw new IOException("there are no results in " + folder);
        }
        return JSON.fromJson(Files.readString(conditionsFile()), Conditions.class);
    }

    private Path conditionsFile() {
        return folder.resolve("conditions.json");
    }
}
