package io.bloomline.bench.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that last as long as this JVM. */
public final class Scratch {
    private Scratch() {}

    /** Returns a path where no file is yet. */
    public static Path newFile() throws IOException {
        Path folder = Files.createTempDirectory("bloomline");
        Path file = folder.resolve("filter.bloom");
        folder.toFile().deleteOnExit();
        file.toFile().deleteOnExit();
        return file;
    }
}
