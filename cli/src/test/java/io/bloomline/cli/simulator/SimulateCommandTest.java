package io.bloomline.cli.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.cli.Bloomline;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulateCommandTest {
    @Test
    void printsAnAddressThatServesThePage() throws IOException {
        Process simulator = bloomline("simulate");
        try {
            String address = simulator.inputReader(UTF_8).readLine();
            assertThat(address).matches("http://127\\.0\\.0\\.1:\\d+/");

            try (InputStream page =
                    URI.create(address).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                assertThat(page).asString(UTF_8).contains("<title>Bloomline simulator</title>");
            }
        } finally {
            simulator.destroy();
        }
    }

    @Test
    void otherCommandsLoadNoneOfTheServer() throws IOException {
        Process help = bloomline("--help", "-verbose:class");

        assertThat(help.getInputStream())
                .asString(UTF_8)
                .contains("picocli.CommandLine source", "simulate")
                .doesNotContain("SimulatorServer", "httpserver");
    }

    private static Process bloomline(String argument, String... jvmFlags) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(jvmFlags));
        command.addAll(List.of(
                "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Bloomline.class.getName(),
                argument));
        return new ProcessBuilder(command).start();
    }
}
