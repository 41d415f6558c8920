package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, with no JVM flag of its own, on real pipes and signals. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class ProcessIT {
    @TempDir
    Path directory;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stopProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    private Process start(Object... args) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-Xmx16m", "-jar", "target/bloomline.jar"));
        command.addAll(List.of(Run.strings(args)));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TMPDIR", directory.toString());
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private static void send(Process process, String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    private static String answer(Process process, String text) throws IOException {
        send(process, text);
        return process.inputReader(UTF_8).readLine();
    }

    private static void assertEndsQuietly(Process process, int status) throws IOException, InterruptedException {
        assertThat(process.getErrorStream()).hasContent("");
        assertThat(process.waitFor()).isEqualTo(status);
    }

    @Test
    void buildStreamsMoreKeysThanItsHeapCouldHold() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Process build = start("build", "-o", filter);
        try (OutputStream keys = build.getOutputStream()) {
            for (int from = 0; from < 3_000_000; from += 100_000) {
                keys.write(Run.keys(from, from + 100_000).getBytes(UTF_8));
            }
        }
        assertEndsQuietly(build, 0);
        assertThat(Run.fed(Run.keys(2_900_000, 3_000_000), "check", "-vc", filter)
                        .out())
                .isEqualTo("0\n");
        assertThat(directory.toFile().list()).containsExactly("f.bloom");
    }

    @Test
    void checkAnswersALivePipeAndSeesAnotherProcessAdd() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Run.fed("a\n", "build", "-n", 100, "-o", filter).ok();
        Process check = start("check", filter);
        assertThat(answer(check, "b\na\n")).isEqualTo("a");
        Run.fed("b\n", "add", filter).ok();
        assertThat(answer(check, "b\n")).isEqualTo("b");

        check.getInputStream().close();
        send(check, "a\n");
        assertEndsQuietly(check, Bloomline.CLOSED_PIPE);
    }

    @Test
    void quietCheckStopsAtTheFirstHitOfAnOpenPipe() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Run.fed("a\n", "build", "-o", filter).ok();
        Process check = start("check", "-q", "--encoding", "latin1", filter);
        send(check, "a\n");
        assertEndsQuietly(check, 0);
    }

    @Test
    void dedupAnswersLiveCsvAndSavesItsStateOnSigterm() throws Exception {
        Path state = directory.resolve("state");
        Process dedup = start("dedup", "--column", "id", "--state", state);
        assertThat(answer(dedup, "id,n\n")).isEqualTo("id,n");
        assertThat(answer(dedup, "a,1\n")).isEqualTo("a,1");
        Run.of("dedup", "--state", state).refused("another command");
        assertThat(answer(dedup, "a,2\nb,3\n")).isEqualTo("b,3");

        dedup.toHandle().destroy();
        assertEndsQuietly(dedup, 143);
        assertThat(Run.fed("a\nb\nc\n", "dedup", "--state", state).ok()).isEqualTo("c\n");
    }

    @Test
    void aSignalDuringABlockedWriteLosesNoLine() throws Exception {
        Path state = directory.resolve("state");
        Path input = Files.writeString(directory.resolve("in.txt"), Run.keys(0, 100_000));
        Process dedup = start("dedup", input, "--state", state);
        BufferedReader output = dedup.inputReader(UTF_8);
        for (int i = 0; i < 40_000; i++) {
            assertThat(output.readLine()).isEqualTo("key-" + i);
        }

        dedup.toHandle().destroy();
        assertEndsQuietly(dedup, 143);
        long written = 40_000 + output.lines().count();
        String rest = Run.of("dedup", input, "--state", state).ok();
        int resumedAt = 100_000 - (int) rest.lines().count();
        assertThat(resumedAt).isPositive().isLessThan((int) written);
        assertThat(rest.equals(Run.keys(resumedAt, 100_000))).isTrue();
    }
}
