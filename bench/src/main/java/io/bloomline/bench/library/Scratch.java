package io.bloomline.bench.library;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that last as long as this JVM. They lie on tmpfs where there is one, so that no disk is timed. */
public final class Scratch {
    private static final Path TMPFS = Path.of("/dev/shm");

    private Scratch() {}

    /** Returns a path where no file is yet, in a folder of its own. */
    public static Path newFile() throws IOException {
        Path parent = Files.isDirectory(TMPFS) ? TMPFS : Path.of(System.getProperty("java.io.tmpdir"));
        Path folder = Files.createTempDirectory(parent, "bloomline-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
        return folder.resolve("filter.bloom");
    }

    private static void delete(Path folder) {
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            System.err.println("Could not delete " + folder + ": " + e);
        }
    }
}
