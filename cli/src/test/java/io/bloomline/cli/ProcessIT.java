package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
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
        return start(command(args));
    }

    private ProcessBuilder command(Object... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command =
                new ArrayList<>(List.of(java, "-Xmx16m", "-XX:TieredStopAtLevel=1", "-jar", "target/bloomline.jar"));
        command.addAll(List.of(Run.strings(args)));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TMPDIR", directory.toString());
        return builder;
    }

    private Process start(ProcessBuilder builder) throws IOException {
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
        Run.of("dedup", "--column", "id", "--state", state).refused("another command");
        assertThat(answer(dedup, "a,2\nb,3\n")).isEqualTo("b,3");

        dedup.toHandle().destroy();
        assertEndsQuietly(dedup, 143);
        assertThat(Run.fed("id\na\nb\nc\n", "dedup", "--column", "id", "--state", state)
                        .ok())
                .isEqualTo("id\nc\n");
    }

    @Test
    void aSignalLeavesTheStateOfARunOnFilesAsItWas() throws Exception {
        Path state = directory.resolve("state");
        Path input = Files.writeString(directory.resolve("in.txt"), Run.keys(0, 100_000));
        Process dedup = start(command("dedup", "--state", state).redirectInput(input.toFile()));
        BufferedReader output = dedup.inputReader(UTF_8);
        for (int i = 0; i < 40_000; i++) {
            assertThat(output.readLine()).isEqualTo("key-" + i);
        }

        dedup.toHandle().destroy();
        assertEndsQuietly(dedup, 143);
        assertThat(Run.of("dedup", input, "--state", state).ok().equals(Run.keys(0, 100_000)))
                .isTrue();
    }

    @Test
    void aLivePipeSavesItsStateEveryFewSecondsAndAKillRepeatsNothing() throws Exception {
        Path state = directory.resolve("state");
        Process dedup = start("dedup", "--window", "1h", "--state", state);
        assertThat(answer(dedup, "a\n")).isEqualTo("a");
        while (Run.fed("a\n", "check", "-q", state).status() != 0) {
            Thread.sleep(200);
        }
        assertThat(answer(dedup, "b\n")).isEqualTo("b");
        // By the time that this line is answered, the one before it has been committed.
        assertThat(answer(dedup, "last\n")).isEqualTo("last");
        dedup.destroyForcibly().waitFor();
        assertThat(Run.fed("a\nb\nc\n", "dedup", "--state", state).ok()).isEqualTo("c\n");
    }

    @Test
    void afterKillsAndARerunEveryLineIsThereOnce() throws Exception {
        Path state = directory.resolve("state");
        Path out = directory.resolve("out.txt");
        Run.fed(Run.keys(0, 1000), "dedup", "--state", state, "-o", out).ok();
        String lines = Run.keys(0, 500_000);
        Path input = Files.writeString(directory.resolve("in.txt"), lines);
        Object[] dedup = {"dedup", input, "--state", state, "-o", out};
        for (long length : new long[] {lines.length() / 4, lines.length()}) {
            Process run = start(dedup);
            while (Files.size(out) < length && run.isAlive()) {
                Thread.sleep(1);
            }
            run.destroyForcibly().waitFor();
        }
        Run.of(dedup).ok();
        assertThat(Files.readString(out).equals(lines)).isTrue();
    }

    @Test
    void aCommandRefusesToReadItsOwnOutput() throws Exception {
        Path filter = directory.resolve("f.bloom");
        File data = Files.writeString(directory.resolve("data"), "a\n").toFile();
        Run.of("build", data, "-o", filter).ok();
        List<ProcessBuilder> commands = List.of(
                command("check", filter, data).redirectOutput(Redirect.appendTo(data)),
                command("dedup").redirectInput(data).redirectOutput(Redirect.appendTo(data)),
                command("build", "-o", data).redirectInput(data),
                command("check", filter, data).redirectOutput(Redirect.appendTo(filter.toFile())));
        for (ProcessBuilder command : commands) {
            Process process = start(command);
            assertThat(process.errorReader(UTF_8).readLine()).contains("also the output");
            assertThat(process.waitFor()).isEqualTo(2);
        }
        assertThat(data).hasContent("a");
        Run.of("check", filter, data).ok();
    }

    @Test
    @SuppressWarnings("try")
    void racingAddsTakeTurnsAndTheLaterIsRefusedIfItWouldOverfill() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Run.of("build", "-n", 100_000, "-o", filter).ok();
        List<Process> adds = List.of(start("add", filter), start("add", filter));
        try (UpdateLock busy = UpdateLock.takeOrRefuse(filter)) {
            feedKeysThatFitOnlyAlone(adds);
        }
        assertThat(List.of(adds.get(0).waitFor(), adds.get(1).waitFor())).containsExactlyInAnyOrder(0, 2);
        assertThat(Run.of("info", filter).ok()).doesNotContain("over capacity");
    }

    /** Makes the command run after a script that mounts something at {@code $0}, or skips the test if that is not allowed. */
    private ProcessBuilder inPrivateMount(String script, Path place, ProcessBuilder command) throws Exception {
        List<String> prefix = List.of("env", "unshare", "-rm", "sh", "-c", script + " && \"$@\"", place.toString());
        ProcessBuilder trial = new ProcessBuilder(new ArrayList<>(prefix));
        trial.command().add("true");
        assumeTrue(start(trial).waitFor() == 0, "this user cannot make a private mount");
        command.command().addAll(0, prefix);
        return command;
    }

    @Test
    @SuppressWarnings("try")
    void addsThatShareNoLockFileStillTakeTurns() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Run.of("build", "-n", 100_000, "-o", filter).ok();
        Path otherName = Files.createLink(directory.resolve("other.bloom"), filter);
        List<Process> adds = List.of(start("add", filter), start("add", otherName));
        try (FileChannel file = FileChannel.open(filter, StandardOpenOption.WRITE);
                FileLock busy = file.lock(AddersTurn.LOCK_AT, 1, false)) {
            feedKeysThatFitOnlyAlone(adds);
        }
        assertThat(List.of(adds.get(0).waitFor(), adds.get(1).waitFor())).containsExactlyInAnyOrder(0, 2);
        assertThat(Run.of("info", filter).ok()).doesNotContain("over capacity");
    }

    private static void feedKeysThatFitOnlyAlone(List<Process> adds) throws Exception {
        for (int i = 0; i < 2; i++) {
            send(adds.get(i), Run.keys(90_000 * i, 90_000 * (i + 1)));
        }
        for (Process add : adds) {
            add.getOutputStream().close();
        }
        assertThat(adds.get(0).waitFor(1, TimeUnit.SECONDS)).isFalse();
    }

    @Test
    void addInPlaceSucceedsOnAFullDisk() throws Exception {
        Run.of("build", "-n", 100, "-o", directory.resolve("f.bloom")).ok();
        Path disk = Files.createDirectory(directory.resolve("disk"));
        Path keys = Files.writeString(directory.resolve("keys"), "a\n");
        String fillsUp = "mount -t tmpfs -o size=4k none $0 && cp $0/../f.bloom $0";
        assertEndsQuietly(start(inPrivateMount(fillsUp, disk, command("add", disk.resolve("f.bloom"), keys))), 0);
    }

    @Test
    void aRunOnFilesWithNoRoomToSaveItsStateTakesItsLinesBack() throws Exception {
        Path disk = Files.createDirectory(directory.resolve("disk"));
        Path out = Files.writeString(directory.resolve("out"), "old\n");
        Path input = Files.writeString(directory.resolve("in"), "a\n");
        ProcessBuilder dedup = command("dedup", input, "--state", disk.resolve("state"), "-o", out);
        Process process = start(inPrivateMount("mount -t tmpfs -o size=64k none $0", disk, dedup));
        assertThat(process.waitFor()).isEqualTo(2);
        assertThat(out).hasContent("old");
    }

    @Test
    void aStateThatIsABindMountIsRefusedBeforeAnyLineIsPrinted() throws Exception {
        Path state = Files.createFile(directory.resolve("state"));
        ProcessBuilder dedup = command("dedup", Files.writeString(directory.resolve("in"), "a\n"), "--state", state);
        Process process = start(inPrivateMount("mount --bind $0 $0", state, dedup));
        assertThat(process.getInputStream()).isEmpty();
        assertThat(process.errorReader(UTF_8).readLine()).contains("mount");
        assertThat(process.waitFor()).isEqualTo(2);
    }

    @Test
    void checkStopsWhenAnotherFilterIsCopiedOverItsOwn() throws Exception {
        Path filter = directory.resolve("f.bloom");
        Path other = directory.resolve("other.bloom");
        Run.fed("a\n", "build", "-n", 1000, "-o", filter).ok();
        Run.fed("a\n", "build", "-n", 9000, "-o", other).ok();
        Process check = start("check", filter);
        assertThat(answer(check, "a\n")).isEqualTo("a");
        Files.write(filter, Files.readAllBytes(other));
        send(check, "a\n");
        check.getOutputStream().close();
        assertThat(check.waitFor()).isEqualTo(2);
        assertThat(check.errorReader(UTF_8).readLine()).contains("overwritten");
    }

    @Test
    void thePackagedJarReadsZstdWithNoWarning() throws Exception {
        Path packed = Files.write(directory.resolve("in"), Run.compressed("zstd", "a\na\n".getBytes(UTF_8)));
        Process dedup = start("dedup", packed);
        assertThat(dedup.getInputStream()).hasContent("a");
        assertEndsQuietly(dedup, 0);
    }
}
