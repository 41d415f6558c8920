package io.bloomline.cli;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Runs the usual commands once in one JVM. The launcher archives the classes that this loads, to start faster later. */
final class Rehearsal {
    private Rehearsal() {}

    /** The one argument is the path for a filter, which the caller deletes. */
    public static void main(String[] args) {
        String filter = args[0];
        run("{\"id\":\"key\"}\n", "build", "--json-key", "id", "-o", filter);
        run("key\n", "check", filter);
        run("id,n\nkey,1\n", "dedup", "--column", "id", "-n", "10");
    }

    private static void run(String input, String... command) {
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                OutputStream.nullOutputStream(),
                System.err,
                stream -> false);
        if (Bloomline.run(console, command) != Bloomline.OK) {
            throw new IllegalStateException(command[0] + " failed");
        }
    }
}
