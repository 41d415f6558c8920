package io.bloomline.bench.run;

import io.bloomline.bench.library.OutOfReach;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the C++ references, once a run and only if a job needs them. */
final class NativeReferences {
    private static final List<String> FLAGS = List.of("-std=c++17", "-O3", "-march=native", "-DNDEBUG");

    private final Path source;
    private final Path program;
    private final @Nullable Path boost;
    private boolean tried;

    NativeReferences(Path root, Path scratch, @Nullable Path boost) {
        this.source = root.resolve("bench/src/main/cpp/references.cpp");
        this.program = scratch.resolve("references");
        this.boost = boost;
    }

    List<String> command(Job job, Mode mode) throws InterruptedException {
        if (!tried) {
            tried = true;
            compile();
        }
        if (!Files.isExecutable(program)) {
            throw new OutOfReach("needs g++");
        }
        Setup setup = job.setup();
        return Stream.concat(
                        Stream.<Object>of(
                                program,
                                setup.name(),
                                Setup.word(setup.library()),
                                mode.keys(setup.keys()),
                                setup.rate(),
                                mode.probeKeys(),
                                mode.iterations,
                                mode.iterationMillis),
                        job.cells().stream().map(cell -> Setup.word(cell.op())))
                .map(String::valueOf)
                .toList();
    }

    private void compile() throws InterruptedException {
        List<String> command = new ArrayList<>(List.of("g++", source.toString(), "-o", program.toString()));
        command.addAll(FLAGS);
        command.add("-DFLAGS=\"" + String.join(" ", FLAGS) + "\"");
        if (boost != null) {
            command.add("-I" + boost);
        }
        try {
            Files.deleteIfExists(program);
            new ProcessBuilder(command).inheritIO().start().waitFor();
        } catch (IOException e) {
            System.err.println("The native references are left out: " + e.getMessage());
        }
    }
}
