package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the shape of the code: who may depend on whom. It reads the main sources of every module. */
class PackageGraphTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern PACKAGE = Pattern.compile("^package ([\\w.]+);", Pattern.MULTILINE);
    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/", Pattern.DOTALL);

    /** A type of ours by its full name, in an import or in code. The group is its package. */
    private static final Pattern USE = Pattern.compile("\\b(io\\.bloomline(?:\\.[a-z]\\w*)*)\\.[A-Z]");

    private static final Set<String> EXPORTED = Set.of("io.bloomline", "io.bloomline.offheap", "io.bloomline.interop");

    /** For each package, the other packages of ours that it uses. */
    private static Map<String, Set<String>> graphOf(String... modules) throws IOException {
        Map<String, Set<String>> graph = new TreeMap<>();
        for (String module : modules) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/main/java/io"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String source = COMMENT.matcher(Files.readString(file)).replaceAll("");
                    String own = PACKAGE.matcher(source)
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(1);
                    Set<String> used = graph.computeIfAbsent(own, name -> new TreeSet<>());
                    USE.matcher(source).results().forEach(use -> used.add(use.group(1)));
                    used.remove(own);
                }
            }
        }
        return graph;
    }

    @Test
    void thereAreNoCyclesBetweenPackages() throws IOException {
        Map<String, Set<String>> graph = graphOf("core", "offheap", "interop", "cli", "spark", "stress", "bench");
        assertThat(graph.get("io.bloomline.offheap")).contains("io.bloomline.layout");
        // Only a package that leads into a cycle is never left without dependencies.
        while (graph.values().removeIf(Set::isEmpty)) {
            graph.values().forEach(used -> used.retainAll(graph.keySet()));
        }
        assertThat(graph).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cli", "spark"})
    void ourOwnToolsUseOnlyThePublicApi(String module) throws IOException {
        Map<String, Set<String>> graph = graphOf(module);
        Set<String> own = Set.copyOf(graph.keySet());
        graph.remove("io.bloomline.cli.simulator");
        Set<String> used = new TreeSet<>();
        graph.values().forEach(used::addAll);
        used.removeAll(own);
        assertThat(used).isNotEmpty().isSubsetOf(EXPORTED);
    }
}
