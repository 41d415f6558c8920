package io.bloomline.bench.run;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** An installed JDK. */
public record Jdk(Path home, String version) {
    private static final int OLDEST = 17;
    private static final int FINAL_FOREIGN_API = 22;

    public static Jdk at(Path home) throws IOException {
        Path release = home.resolve("release");
        if (!Files.isRegularFile(release) || !Files.isExecutable(home.resolve("bin/java"))) {
            throw new IllegalArgumentException(home + " is not the home of a JDK");
        }
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(release)) {
            properties.load(in);
        }
        Jdk jdk = new Jdk(home, properties.getProperty("JAVA_VERSION", "0").replace("\"", ""));
        if (jdk.feature() < OLDEST) {
            throw new IllegalArgumentException(home + " is older than JDK " + OLDEST);
        }
        return jdk;
    }

    /** The running JDK, and those that are installed beside it. */
    public static List<Jdk> discover() throws IOException {
        Path running = Path.of(System.getProperty("java.home")).toRealPath();
        List<Jdk> found = new ArrayList<>(List.of(at(running)));
        try (Stream<Path> neighbours = Files.list(running.resolve(".."))) {
            for (Path home : neighbours.sorted().toList()) {
                try {
                    found.add(at(home.normalize()));
                } catch (IllegalArgumentException notAUsableJdk) {
                    continue;
                }
            }
        }
        return found;
    }

    public int feature() {
        return Integer.parseInt(version.split("\\D")[0]);
    }

    /** What every library gets on this release, apart from its heap and huge pages. */
    public List<String> options() {
        List<String> options = new ArrayList<>(
                List.of("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED", "-XX:+UseParallelGC", "-Xmn256m"));
        if (feature() == OLDEST) {
            // For DataSketches.
            options.add("--add-modules=jdk.incubator.foreign");
        } else if (feature() >= FINAL_FOREIGN_API) {
            options.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--add-modules=jdk.incubator.vector"));
        }
        return options;
    }
}
