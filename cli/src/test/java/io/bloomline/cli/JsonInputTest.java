package io.bloomline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a backtick stands for a double quote. */
@Timeout(60)
class JsonInputTest {
    @TempDir
    Path directory;

    private Run build(String lines, String path, String keys) {
        Path filter = directory.resolve("f.bloom");
        return Run.fed(
                lines.replace('`', '"'), "build", "--json-key", path, "--keys", keys, "-p", "1e-9", "-o", filter);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{`id`:`M\\u00fcller \\ud83d\\ude00`} | id | Müller 😀",
                "\uFEFF { `n` : [ {`id`:1} ] , `id` : ` a ` } | .id | ' a '",
                "{`id`:123456789012345678901234567890} | id | 123456789012345678901234567890",
                "{`id`:-42.0,`n`:NaN} | id | -42",
                "{`id`:1e3} | id | 1000",
                "{`id`:1,`id`:2} | id | 2",
                "{`id`:1,`user`:{`idle`:2,`id`:3},`other`:{`id`:4}} | user.id | 3",
                "{`use`:{`id`:1},`user.id`:3} | user.id | 3"
            })
    void aKeyIsAStringsValueOrANumbersDigits(String line, String path, String key) throws IOException {
        build(line + "\r\n\n", path, "text").ok();
        Run.assertHoldsExactly(directory.resolve("f.bloom"), key);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{`a`:{`id`:1.5}} | whole number",
                "{`a`:{`id`:1e999999999}} | whole number",
                "{`a`:{`id`:true}} | is true",
                "{`a`:{`id`:[1]}} | an array",
                "{`a`:[{`id`:1}]} | cannot look into",
                "{`a`:{`id`:1}}{`a`:{`id`:2}} | more than one",
                "{`a`:{`id`:1},`cut`:`sho | does not end",
                "{ | does not end",
                "{`a`:{`id`:1},} | not valid JSON",
                "[{`a`:{`id`:1}}] | jq -c"
            })
    void whatCouldBeMisreadIsRefusedWithItsLine(String line, String cause) {
        build("{`a`:{`id`:0}}\n\n" + line + "\n{}\n", "a.id", "text").refused("line 3", cause);
    }

    @Test
    void commentsAndJoinedFilesDoNotUpsetTheLinesAfterThem() throws IOException {
        String lines = "{\"k\":1}\r\n// note\n{\"k\":2}\n\uFEFF{\"k\":3} \n{\"k\":4}";
        Path filter = directory.resolve("f.bloom");
        Run.fed(lines, "build", "--json-key", "k", "--comment", "//", "-p", "1e-9", "-o", filter)
                .ok();
        Run.assertHoldsExactly(filter, "1", "2", "3", "4");
        build("{`k`:\n1}\n", "k", "text").refused("line 1", "does not end");
    }

    @Test
    void dedupTellsHalvesOfSurrogatePairsApart() {
        String distinct = "{`k`:`\\ud83d`}\n{`k`:`\\ud83e`}\n{`k`:`\\udc3f`}\n{`k`:`?`}\n{`k`:`\\ud83d\\ude00`}\n"
                .replace('`', '"');
        String repeats = "{`k`:`\\uD83D`}\n{`k`:`😀`}\n".replace('`', '"');
        assertThat(Run.fed(distinct + repeats, "dedup", "--json-key", "k").ok()).isEqualTo(distinct);
    }

    @Test
    void aPartOfTheKeyThatNoLineHasIsNamed() {
        String lines = "{\"user\":1}\n{\"user\":2,\"campaign\":3}\n";
        assertThat(Run.fed(lines, "dedup", "--json-key", "user", "--json-key", "campain")
                        .err())
                .contains("no line has a value for --json-key campain");
        assertThat(Run.fed(lines, "dedup", "--json-key", "user", "--json-key", "campaign")
                        .err())
                .isEmpty();
    }

    @Test
    void longKeysMayBeNumbersOrStrings() {
        build("{`id`:7}\n{`id`:`8`}\n", "id", "long").ok();
        assertThat(Run.fed("7\n8\n9\n", "check", directory.resolve("f.bloom")).ok())
                .isEqualTo("7\n8\n");
    }

    @Test
    void severalPathsMakeTheKeyThatSeveralColumnsDo() {
        Path filter = directory.resolve("f.bloom");
        Run.fed("7,ab\n", "build", "--column", 1, "--column", 2, "-p", "1e-9", "-o", filter)
                .ok();
        String member = "{\"u\":{\"name\":\"ab\",\"id\":7}}\n";
        String lines = member + "{\"u\":{\"name\":\"b\",\"id\":\"7a\"}}\n";
        assertThat(Run.fed(lines, "check", filter, "--json-key", "u.id", "--json-key", "u.name")
                        .ok())
                .isEqualTo(member);
    }
}
