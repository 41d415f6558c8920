package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a copy of the project's layout, where a stand-in for Maven delivers the packaged jar. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class LauncherIT {
    private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    Path directory;

    private Path clone;
    private Path bin;

    @BeforeEach
    void layOut() throws IOException {
        clone = directory.resolve("my clone");
        for (String module : List.of("core", "offheap", "interop", "cli")) {
            Files.createDirectories(clone.resolve(module + "/src/main"));
            Files.createFile(clone.resolve(module + "/pom.xml"));
        }
        Files.createFile(clone.resolve("pom.xml"));
        Files.copy(PROJECT.resolve("bloomline"), clone.resolve("bloomline"), StandardCopyOption.COPY_ATTRIBUTES);
        bin = Files.createDirectory(directory.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("bloomline"), Path.of("../my clone/bloomline"));
        script(
                "mvn",
                "echo noise; cat >/dev/null; echo built >>builds; cp \"$PROJECT/cli/target/bloomline.jar\" cli/target");
    }

    private void script(String name, String body) throws IOException {
        Path script = Files.writeString(bin.resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
    }

    private Run shell(String commands) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", commands).directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        environment.put("PATH", bin + ":" + environment.get("PATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("PROJECT", PROJECT.toString());
        environment.put("LC_ALL", "C");
        environment.remove("GLIBC_TUNABLES");
        Process process = builder.start();
        process.getOutputStream().close();
        byte[] out = process.getInputStream().readAllBytes();
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, err);
    }

    @Test
    void theFirstCommandWorksThroughALinkFromAnotherDirectory() throws Exception {
        Run run = shell("""
                name=$(printf 'bl\\303\\266cklist.bloom')
                bloomline build -o $name <"$PROJECT/examples/blocklist.txt" &&
                bloomline check $name "$PROJECT/examples/visits.txt" && rm $name
                """);
        assertThat(run.ok().lines())
                .containsExactly("ads.example.com", "tracker.example.net", "login-verify.example", "pixel.example.org");
        assertThat(run.err()).isEmpty();
        assertThat(clone.resolve("builds")).hasContent("built");
    }

    @Test
    void itBuildsOnceForAPipeAndAgainWhenASourceIsNewer() throws Exception {
        script("java", "echo \"$GLIBC_TUNABLES\"");
        shell("JAVA_HOME=; bloomline | bloomline").ok();
        assertThat(clone.resolve("builds")).hasContent("built");
        Files.setLastModifiedTime(clone.resolve("cli/target/bloomline.jar"), FileTime.fromMillis(0));
        shell("JAVA_HOME= bloomline").ok();
        assertThat(clone.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void itRunsACopiedJarWithNoSourcesAndNoMaven() throws Exception {
        script("mvn", "exit 1");
        Run run = shell("""
                mkdir alone && cp "$PROJECT/bloomline" alone
                alone/bloomline --version; echo $?
                cp "$PROJECT/cli/target/bloomline.jar" alone && printf 'a\\na\\n' | alone/bloomline dedup
                """);
        assertThat(run.ok()).isEqualTo("2\na\n");
        assertThat(run.err()).contains("cannot find", "bloomline.jar").hasLineCount(1);
        assertThat(shell("find alone -name '*.jsa' -size +1000k").ok())
                .as("the class archive")
                .hasLineCount(1);
    }

    @Test
    void itWorksWithTheFindOfBusyBox() throws Exception {
        assumeTrue(shell("command -v busybox").status() == 0, "BusyBox is not installed");
        script("find", "exec busybox find \"$@\"");
        script("java", "case \"$*\" in --version) echo openjdk 25.0.1;; *vector*) echo on;; *) echo off;; esac");
        Run run = shell("""
                JAVA_HOME=
                dd if=/dev/null of=huge bs=1048576 seek=9000 2>/dev/null; echo key >small
                bloomline dedup small; bloomline dedup huge
                touch -d 2001-01-01 "my clone/cli/target/bloomline.jar"; bloomline
                """);
        assertThat(run.ok().lines()).containsExactly("off", "on", "off");
        assertThat(run.err()).isEmpty();
        assertThat(clone.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void itAsksForHugePagesAndKeepsTheUsersSettings() throws Exception {
        script("java", "echo \"$GLIBC_TUNABLES\"");
        String commands = """
                JAVA_HOME=
                bloomline
                GLIBC_TUNABLES=glibc.malloc.hugetlb=0 bloomline
                GLIBC_TUNABLES=glibc.malloc.arena_max=2 bloomline
                """;
        assertThat(shell(commands).ok().lines())
                .containsExactly(
                        "glibc.malloc.hugetlb=1",
                        "glibc.malloc.hugetlb=0",
                        "glibc.malloc.arena_max=2:glibc.malloc.hugetlb=1");
    }

    @Test
    void itAddsTheVectorModuleForAHugeInputOnANewJdk() throws Exception {
        script("java", "case \"$*\" in --version) echo openjdk $V.0.1;; *vector*) echo on;; *) echo off;; esac");
        String commands = """
                JAVA_HOME=
                dd if=/dev/null of=-huge bs=1048576 seek=9000 2>/dev/null; echo key >small
                V=25 bloomline dedup -- small -huge
                V=25 bloomline dedup small
                V=17 bloomline dedup -- -huge
                """;
        assertThat(shell(commands).ok().lines()).containsExactly("on", "off", "off");
    }

    @Test
    void aJvmThatCannotStartIsNotTakenForNoMatch() throws Exception {
        String check = "echo a | bloomline build -o f.bloom && echo b | BLOOMLINE_OPTS=%s bloomline check f.bloom";
        assertThat(shell(check.formatted("-Xmx64m")).status()).isEqualTo(1);
        Run run = shell(check.formatted("-Xmx1k"));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("Java cannot start", "heap");
    }

    @Test
    void aFailedBuildIsAnErrorOnStandardError() throws Exception {
        script("mvn", "echo 'it does not compile'; exit 1");
        Run run = shell("bloomline --version");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("it does not compile", "the build failed");
    }
}
