package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user sees on a JVM without the flag, or with another Agrona. The build copies the real jars. */
class ClassPathTest {
    private static final String WORKS = "works";
    private static final String NEEDS_AGRONA = "Bloomline needs a recent Agrona 2, such as 2.6.0: upgrade file:";

    @TempDir
    Path directory;

    @Test
    void aMissingFlagIsNamedEveryTime() throws Exception {
        assertThat(outcomesWith())
                .containsExactly("Bloomline needs the JVM flag --add-opens java.base/jdk.internal.misc=ALL-UNNAMED (or"
                        + " \"Add-Opens: java.base/jdk.internal.misc\" in the manifest of the jar given to -jar)");
    }

    @Test
    void theManifestEntryReplacesTheFlag() throws Exception {
        Manifest manifest = new Manifest();
        Attributes entries = manifest.getMainAttributes();
        entries.putValue("Manifest-Version", "1.0");
        entries.putValue("Add-Opens", "java.base/jdk.internal.misc");
        entries.putValue("Main-Class", EveryEntryPoint.class.getName());
        entries.putValue(
                "Class-Path",
                classPath().map(entry -> Path.of(entry).toUri().toString()).collect(Collectors.joining(" ")));
        Path jar = directory.resolve("application.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        assertThat(outcomesWith("-jar", jar.toString())).containsExactly(WORKS);
    }

    @Test
    void agronaOneIsNamedWithItsJar() throws Exception {
        assertThat(outcomesOnAgrona("1.23.1"))
                .singleElement()
                .asString()
                .startsWith(NEEDS_AGRONA)
                .endsWith("agrona-1.23.1.jar, whose Agrona is 1.x");
    }

    @Test
    void agronaTwoZeroWorksUntilItIsTooOldForTheJdk() throws Exception {
        int jdk = Runtime.version().feature();
        assertThat(outcomesOnAgrona("2.0.1"))
                .singleElement()
                .asString()
                .endsWith(jdk < 25 ? WORKS : "agrona-2.0.1.jar, whose Agrona is too old for JDK " + jdk);
    }

    @Test
    void agronaTwoOneWorks() throws Exception {
        assertThat(outcomesOnAgrona("2.1.0")).containsExactly(WORKS);
    }

    private static Stream<String> classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty());
    }

    private List<String> outcomesOnAgrona(String version) throws Exception {
        Path jar = Path.of("target", "old-agrona", "agrona-" + version + ".jar");
        String swapped = classPath()
                .map(entry -> entry.matches(".*agrona-[\\d.]+jar") ? jar.toString() : entry)
                .collect(Collectors.joining(File.pathSeparator));
        return outcomesWith(ChildJvm.AGRONA_FLAG, "-cp", swapped);
    }

    private List<String> outcomesWith(String... flags) throws Exception {
        Path file = directory.resolve("filter");
        try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(100, 0.01))) {
            filter.save(file);
        }
        return ChildJvm.outputOf(ChildJvm.startBare(EveryEntryPoint.class, List.of(flags), file.toString()))
                .lines()
                .distinct()
                .toList();
    }

    /** Prints the outcome of each way to get a filter. Its last argument is a saved filter. */
    static final class EveryEntryPoint {
        public static void main(String[] args) throws Exception {
            Path file = Path.of(args[args.length - 1]);
            FilterSpec spec = FilterSpec.ofBytes(100_000, 0.01);
            List<Callable<AutoCloseable>> calls = List.of(
                    () -> BloomFilter.allocate(spec),
                    () -> BloomFilter.allocate(spec),
                    () -> CountingBloomFilter.allocate(spec),
                    () -> GrowingBloomFilter.allocate(spec),
                    () -> WindowedBloomFilter.allocate(spec, Duration.ofSeconds(1)),
                    () -> BloomFilter.openReadOnly(file),
                    () -> HotSwapFilter.follow(file),
                    () -> BloomFilter.openReadWrite(file),
                    () -> Filters.load(file),
                    () -> Filters.readFrom(Files.newInputStream(file)));
            for (var call : calls) {
                try (AutoCloseable opened = call.call()) {
                    for (int i = 0; i < 20 && opened instanceof MembershipFilter filter; i++) {
                        filter.add("café");
                    }
                    System.out.println(WORKS);
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
