package io.bloomline.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.bench.run.Conditions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    private static String refusal(String... args) {
        StringWriter err = new StringWriter();
        assertThat(Main.commandLine().setErr(new PrintWriter(err)).execute(args))
                .isEqualTo(2);
        return err.toString();
    }

    @Test
    void badOptionsAreRefusedBeforeAnythingRuns(@TempDir Path folder) {
        assertThat(refusal("--threads", "1")).contains("--threads");
        assertThat(refusal("--match", "no such cell")).contains("no cell matches");
        assertThat(refusal("--smoke", "--publish")).contains("publish");
        assertThat(refusal("--hosts", folder.resolve("missing").toString())).contains("is not a file");
        assertThat(refusal("--jdk", folder.toString())).contains("is not the home of a JDK");
        assertThat(refusal("--report", "--results", folder.toString())).contains("no results");
    }

    @Test
    void aSectionMayNotJoinResultsFromOtherConditions(@TempDir Path folder) throws IOException {
        new Conditions(Map.of("fill", "whole")).write(folder);

        assertThat(refusal("--only", "kinds", "--results", folder.toString()))
                .contains("the other sections were measured with");
    }
}
