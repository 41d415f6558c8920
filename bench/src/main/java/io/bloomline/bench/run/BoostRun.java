package io.bloomline.bench.run;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Jvm;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Path;

/** Times Boost.Bloom with a C++ program, which writes its result in the shape of JMH's. */
final class BoostRun {
    private final String program;
    private final ProcessBuilder compiler;
    private boolean compiled;

    BoostRun(Path root, Path headers) {
        program = root + "/bench/target/boost-bloom";
        String source = root + "/bench/src/main/cpp/boost_bloom.cpp";
        compiler = new ProcessBuilder(
                "g++", "-std=c++17", "-O3", "-march=native", "-DNDEBUG", "-I" + headers, source, "-o", program);
    }

    void run(Cell cell, Path result, Path log) throws IOException, InterruptedException {
        if (!compiled) {
            finish(compiler, log, "g++ failed: it needs Boost 1.90 or later, which --boost can name");
            compiled = true;
        }
        Setup setup = cell.setup();
        ProcessBuilder timing =
                new ProcessBuilder(program, setup.library().name(), cell.call().name(), String.valueOf(setup.keys()));
        if (setup.jvm() == Jvm.TUNED) {
            timing.environment().put("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
        }
        finish(timing.redirectOutput(result.toFile()), log, "the C++ program failed");
    }

    private static void finish(ProcessBuilder process, Path log, String failure)
            throws IOException, InterruptedException {
        if (process.redirectError(log.toFile()).start().waitFor() != 0) {
            throw new IOException(failure);
        }
    }
}
