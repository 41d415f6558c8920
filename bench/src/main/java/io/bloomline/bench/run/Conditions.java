package io.bloomline.bench.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the figures in a folder of results were measured under. Results from other conditions may not join them. */
public record Conditions(Map<String, String> facts) {
    private static final String FILE = "conditions.properties";

    public static Conditions of(Settings settings) throws IOException {
        Matrix matrix = settings.matrix();
        Map<String, String> facts = new TreeMap<>();
        facts.put("mode", matrix.mode().name());
        facts.put("threads", String.valueOf(matrix.threads()));
        facts.put("oldJdk", String.valueOf(matrix.oldJdk()));
        facts.put("newJdk", String.valueOf(matrix.newJdk()));
        facts.put("machine", describeMachine());
        facts.put(
                "hugePages",
                firstMatch("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(\\w+)]")
                        .orElse("absent"));
        facts.put("hosts", describeHosts(settings.hosts()));
        facts.put("fill", settings.mayTile() ? "tiled" : "whole");
        facts.put("peers", peerVersions());
        facts.put(
                "jvms",
                matrix.jdks().stream()
                        .map(feature -> describeJvm(settings, feature))
                        .collect(Collectors.joining("\n")));
        return new Conditions(facts);
    }

    public static Optional<Conditions> read(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(FILE))) {
            return Optional.empty();
        }
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve(FILE))) {
            properties.load(in);
        }
        Map<String, String> facts = new TreeMap<>();
        properties.stringPropertyNames().forEach(name -> facts.put(name, properties.getProperty(name)));
        return Optional.of(new Conditions(facts));
    }

    public void write(Path folder) throws IOException {
        Properties properties = new Properties();
        properties.putAll(facts);
        try (Writer out = Files.newBufferedWriter(folder.resolve(FILE))) {
            properties.store(out, null);
        }
    }

    public void requireSameAs(Conditions earlier) {
        facts.forEach((name, value) -> {
            if (!value.equals(earlier.facts.get(name))) {
                throw new IllegalArgumentException("the other sections were measured with " + name + " = "
                        + earlier.facts.get(name) + ", but this run has " + value
                        + ": give the same options, or another folder with --results");
            }
        });
    }

    public String fact(String name) {
        return Objects.requireNonNull(facts.get(name), name);
    }

    public Matrix matrix() {
        return new Matrix(
                Integer.parseInt(fact("oldJdk")),
                Integer.parseInt(fact("newJdk")),
                Integer.parseInt(fact("threads")),
                Mode.valueOf(fact("mode")));
    }

    private static String describeMachine() throws IOException {
        String cpuInfo = "/proc/cpuinfo";
        List<String> parts = new ArrayList<>();
        parts.add(Runtime.getRuntime().availableProcessors() + " cores of "
                + firstMatch(cpuInfo, "model name\\s*: (.+)")
                        .orElse(System.getProperty("os.arch"))
                        .strip());
        firstMatch(cpuInfo, "\\b(avx512f)\\b")
                .map(flag -> "AVX-512")
                .or(() -> firstMatch(cpuInfo, "\\b(avx2)\\b").map(flag -> "AVX2"))
                .ifPresent(parts::add);
        firstMatch("/sys/devices/system/cpu/cpu0/cache/index3/size", "(\\d+)K")
                .ifPresent(size -> parts.add(Long.parseLong(size) / 1024 + " MiB of L3 cache"));
        parts.add(System.getProperty("os.name")
                + (firstMatch(cpuInfo, "\\b(hypervisor)\\b").isPresent() ? " in a VM" : ""));
        return String.join(", ", parts);
    }

    private static Optional<String> firstMatch(String file, String regex) {
        try {
            return Pattern.compile(regex)
                    .matcher(Files.readString(Path.of(file)))
                    .results()
                    .findFirst()
                    .map(match -> match.group(1));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    private static String describeHosts(@Nullable Path file) throws IOException {
        List<String> names = (file == null ? HostNames.synthetic() : HostNames.read(file)).names();
        return String.format(
                Locale.ROOT,
                "%,d %s, %.0f bytes long on average",
                names.size(),
                file == null ? "synthetic host names" : "host names from the file given to `--hosts`",
                names.stream()
                        .mapToInt(name -> name.getBytes(UTF_8).length)
                        .average()
                        .orElseThrow());
    }

    private static String peerVersions() {
        return Pattern.compile(
                        "((?:guava|fastfilter|spark-sketch_[\\d.]+|datasketches-java|parquet-column|hive-storage-api|commons-collections4))-(\\d[\\w.-]*)\\.jar")
                .matcher(System.getProperty("java.class.path"))
                .results()
                .map(jar -> jar.group(1) + " " + jar.group(2))
                .collect(Collectors.joining(", "));
    }

    private static String describeJvm(Settings settings, int feature) {
        Jdk jdk = Objects.requireNonNull(settings.jdks().get(feature));
        List<String> options = new ArrayList<>(jdk.options());
        options.addAll(settings.jvmOptions());
        return "| JDK " + jdk.version() + " | `" + String.join(" ", options) + "` |";
    }
}
