package io.bloomline.bench.plan;

import java.util.List;

/** A JDK, and the flags that it gets beyond the one that Bloomline requires. */
public enum Jvm {
    JDK_17(17),
    JDK_25(25),
    TUNED(
            25,
            "-XX:+UseTransparentHugePages",
            "--enable-native-access=ALL-UNNAMED",
            "--add-modules=jdk.incubator.vector",
            "-Dio.bloomline.vector=on");

    private final int version;
    private final List<String> flags;

    Jvm(int version, String... flags) {
        this.version = version;
        this.flags = List.of(flags);
    }

    public int version() {
        return version;
    }

    public List<String> flags() {
        return flags;
    }
}
