package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1e9|1000000000", "10M|10000000", "1_000_000|1000000", "1,000|1000", "2.5k|2500", "1.5E3|1500"})
    void counts(String typed, long count) {
        assertThat(new Typed.Count().convert(typed)).isEqualTo(count);
    }

    @ParameterizedTest
    @CsvSource({"0.001,0.001,0.1%", "0.1%,0.001,0.1%", "1e-9,1e-9,1e-9", ".5,0.5,50%", "2.5e-4%,2.5e-6,2.5e-6"})
    void rates(String typed, double rate, String shown) {
        assertThat(new Typed.Rate().convert(typed)).isEqualTo(rate);
        assertThat(Shown.rate(rate)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"10m,PT10M", "500ms,PT0.5S", "1h30m,PT90M", "1.5d,PT36H"})
    void durations(String typed, Duration duration) {
        assertThat(new Typed.Span().convert(typed)).isEqualTo(duration);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "plan -n 0|from 1 to",
                "plan -n -5|not a count",
                "plan -n 1.5|whole number",
                "plan -n 1.000|not a count",
                "plan -n 1e999|from 1 to",
                "plan -n 5 -p 1|not a rate",
                "plan -n 5 -p NaN|not a rate",
                "dedup --window 10|unit",
                "dedup --window 0s|window must be",
                "dedup --field 0|from 1",
                "dedup --field 1 --column a|only one of",
                "dedup --no-header|--column N",
                "dedup --encoding klingon|known encoding",
                "dedup --no-renew|needs --window",
                "dedup --comment|needs a prefix",
                "build -i --keys long -o f|text keys",
                "build --column a --column b --keys long -o f|several parts",
                "build|--output",
                "chek|bloomline check"
            })
    void aBadArgumentNamesItsCause(String arguments, String cause) {
        assertThat(Run.of((Object[]) arguments.split(" ")).refused(cause).out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"build", "check", "add", "dedup", "merge", "info", "plan", "simulate", "completion"})
    void everyCommandHasHelpWithExamples(String command) {
        assertThat(Run.of(command, "--help").ok()).containsPattern("(?s)Examples:.*bloomline " + command);
    }

    @Test
    void twoDashesCanStartAComment() {
        String sql = "-- title\na -- note\na\n";
        assertThat(Run.fed(sql, "dedup", "--comment", "--", "--field", 1).ok()).isEqualTo("a -- note\n");
        assertThat(Run.fed(sql, "dedup", "--comment=--", "--", "-").ok()).isEqualTo("a -- note\n");
    }

    @Test
    void noCommandListsTheCommands() {
        Run run = Run.of();
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("Commands:", "dedup");
    }

    @Test
    void completionKnowsEveryCommand() {
        assertThat(Run.of("completion").ok()).contains("complete -F", "--intersect", "--window", "--port");
    }

    @Test
    @Timeout(30)
    void longWorkOnATerminalShowsProgressAndErasesIt() {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        InputStream endsAfterProgress = new InputStream() {
            @Override
            public int read() {
                while (err.size() == 0) {
                    LockSupport.parkNanos(1_000_000);
                }
                return -1;
            }
        };
        Console console =
                new Console(endsAfterProgress, OutputStream.nullOutputStream(), err, stream -> stream == Console.ERR);
        assertThat(Bloomline.run(console, "dedup")).isZero();
        assertThat(err.toString(UTF_8)).contains("reading: 0 keys").endsWith("\r\033[K");
    }
}
