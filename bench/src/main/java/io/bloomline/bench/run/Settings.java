package io.bloomline.bench.run;

import io.bloomline.bench.plan.Matrix;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a run is set up.
 *
 * @param root the project's folder
 * @param hosts null for synthetic names
 * @param boost the folder that holds Boost's headers, if the compiler does not find them itself
 * @param wrapper a command, such as a profiler, that each fork runs under
 */
public record Settings(
        Path root,
        Matrix matrix,
        Map<Integer, Jdk> jdks,
        @Nullable Path hosts,
        @Nullable Path boost,
        boolean mayTile,
        List<String> jvmOptions,
        List<String> wrapper) {}
