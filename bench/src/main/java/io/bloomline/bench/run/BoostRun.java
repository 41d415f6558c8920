package io.bloomline.bench.run;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times Boost.Bloom with a C++ program, which writes its result in the shape of JMH's. */
final class BoostRun {
    private static final List<String> FLAGS = List.of("-std=c++17", "-O3", "-march=native", "-DNDEBUG");

    private final Path program;
    private final List<String> compile = new ArrayList<>(List.of("g++"));
    private boolean compiled;

    BoostRun(Path root, @Nullable Path headers) {
        program = root.resolve("bench/target/boost-bloom");
        compile.addAll(FLAGS);
        compile.add("-DFLAGS=\"" + String.join(" ", FLAGS) + "\"");
        if (headers != null) {
            compile.add("-I" + headers);
        }
        compile.addAll(
                List.of(root.resolve("bench/src/main/cpp/boost_bloom.cpp").toString(), "-o", program.toString()));
    }

    void run(Cell cell, Effort effort, Path result, Path log) throws IOException, InterruptedException {
        if (!compiled) {
            finish(
                    new ProcessBuilder(compile),
                    log,
                    "g++ failed: it needs Boost 1.90 or later, which --boost can name");
            compiled = true;
        }
        ProcessBuilder process = new ProcessBuilder(Stream.<Object>of(
                        program,
                        cell.setup().library(),
                        cell.call(),
                        effort.keys(cell.setup().keys()),
                        cell.setup().rate(),
                        JmhRun.probes(cell, effort),
                        effort.iterations,
                        effort.iterationMillis)
                .map(String::valueOf)
                .toList());
        if (cell.setup().jvm() == Jvm.TUNED) {
            process.environment().put("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
        }
        finish(process.redirectOutput(result.toFile()), log, "the C++ program failed");
    }

    private static void finish(ProcessBuilder process, Path log, String failure)
            throws IOException, InterruptedException {
        if (process.redirectError(log.toFile()).start().waitFor() != 0) {
            throw new IOException(failure);
        }
    }
}
