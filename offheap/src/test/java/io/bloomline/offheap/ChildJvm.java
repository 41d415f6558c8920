package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a test's main class in a JVM of its own, on this JVM's class path. */
public final class ChildJvm {
    public static final String AGRONA_FLAG = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

    private ChildJvm() {}

    /** Starts the class with Agrona's flag and the given ones. Standard error joins standard output. */
    public static Process start(Class<?> main, List<String> flags, String... args) throws IOException {
        List<String> all = new ArrayList<>(flags);
        all.add(AGRONA_FLAG);
        return startBare(main, all, args);
    }

    /** Starts the class with the given flags alone. */
    public static Process startBare(Class<?> main, List<String> flags, String... args) throws IOException {
        return new ProcessBuilder(command(main, flags, args))
                .redirectErrorStream(true)
                .start();
    }

    /** The command line that {@link #startBare} runs. */
    public static List<String> command(Class<?> main, List<String> flags, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:+UseSerialGC");
        // First, so that a class path among the flags replaces it.
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(List.of(args));
        return command;
    }

    /** Runs the class to a successful end, and returns what it printed. */
    public static String run(Class<?> main, List<String> flags, String... args) throws Exception {
        return outputOf(start(main, flags, args));
    }

    /** Waits for a successful end, and returns what was printed. */
    public static String outputOf(Process child) throws Exception {
        try {
            String output = CompletableFuture.supplyAsync(() -> readAll(child), task -> new Thread(task).start())
                    .get(10, TimeUnit.MINUTES);
            assertThat(child.waitFor()).as(output).isZero();
            return output.strip();
        } finally {
            child.destroyForcibly();
        }
    }

    private static String readAll(Process child) {
        try {
            return new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A figure of the calling process on Linux, such as VmRSS or its peak VmHWM, in MiB. */
    public static long ownMebibytes(String figure) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(each -> each.startsWith(figure + ":"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }

    /** How many collections the calling process has had. */
    public static long ownCollections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
