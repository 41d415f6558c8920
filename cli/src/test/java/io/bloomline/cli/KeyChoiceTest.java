package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every way to pick a key. In the tables, % stands for a line break. */
@Timeout(60)
class KeyChoiceTest {
    @TempDir
    Path directory;

    private static Run run(byte[] input, String options, Object... command) {
        Stream<String> split = Stream.of(options.split(" ")).filter(option -> !option.isEmpty());
        return Run.fed(input, Stream.concat(Stream.of(command), split).toArray());
    }

    private static byte[] lines(String text) {
        return text.replace('%', '\n').getBytes(ISO_8859_1);
    }

    private Path filterOf(String... keys) throws IOException {
        try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(10, 1e-9))) {
            List.of(keys).forEach(filter::add);
            filter.save(directory.resolve("f.bloom"));
        }
        return directory.resolve("f.bloom");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--column k | id,k% | 1,a% | 2,%3, %4%,%",
                "--column 2 | '' | 1,a% | 2,%2,%",
                "--field 2 | '' | 1 a% | 2%2%",
                "--field 2 --delimiter : | '' | 1:a% | 2:%2::x%",
                "--json-key k | '' | {\"k\":\"a\"}% | {}%{}%{\"k\":null}%{\"k\":\"\"}%"
            })
    void rowsWithNoKeyAreNeitherRepeatsNorMembers(String options, String header, String member, String keyless)
            throws IOException {
        byte[] input = lines(header + member + keyless + member);
        Path filter = filterOf("a", "");
        assertThat(run(input, options, "dedup").bytes()).isEqualTo(lines(header + member + keyless));
        assertThat(run(input, options, "dedup", "--state", directory.resolve("state"))
                        .bytes())
                .isEqualTo(lines(header + member + keyless));
        assertThat(run(input, options, "check", "-v", filter).bytes()).isEqualTo(lines(header + keyless));
        assertThat(run(input, options, "check", filter).bytes()).isEqualTo(lines(header + member + member));
        assertThat(run(input, options, "check", "-vc", filter).ok()).isEqualTo(keyless.split("%").length + "\n");
        run(lines(header + keyless), options, "build", "-n", 9, "-o", filter).refused("no line has a key");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | 'a %b%c %' | 'c %'",
                "--column 2 | '1,\"a \"%2, b%3,c %' | '3,c %'",
                "--field 2 --delimiter : | '1:a %2: b%3:c %' | '3:c %'",
                "--json-key k | {\"k\":\"a \"}%{\"k\":\" b\"}%{\"k\":\"c \"}% | {\"k\":\"c \"}%"
            })
    void aPaddedKeyIsFoundWhetherItWasStoredAsWrittenOrTrimmed(String options, String input, String absent)
            throws IOException {
        assertThat(run(lines(input), options, "check", "-v", filterOf("a ", "b"))
                        .bytes())
                .isEqualTo(lines(absent));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | ok%Müller%Möller%a\0b%Â % | Müller%",
                "--field 1 | ok ü%Müller%Möller% | Müller 2%",
                "--column 1 | ok,ü%Müller,1%Möller,1% | Müller,2%",
                "--json-key k | {\"k\":\"Müller\",\"n\":\"ü\"}%{\"k\":\"Möller\"}% | {\"k\":\"Müller\"}%"
            })
    void dedupPassesBytesThatAreNotUtf8(String options, String firsts, String repeat) {
        Run run = run(lines(firsts + repeat), options, "dedup");
        run.ok();
        assertThat(run.bytes()).isEqualTo(lines(firsts));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--field 1 | a ü% | ü a%",
                "--column 1 | a,ü% | ü,a%",
                "--json-key k | {\"k\":\"a\",\"n\":\"ü\"}% | {\"k\":\"ü\"}%"
            })
    void checkMindsAStrayByteOnlyInTheKey(String options, String beside, String inside) throws IOException {
        Run run = run(lines(beside + inside), options, "check", filterOf("a")).refused("line 2", "--encoding");
        assertThat(run.bytes()).isEqualTo(lines(beside));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "# hosts%%127.0.0.1\tlocalhost%::1\t\tip6-localhost alias% | --field 2 --comment # | localhost ip6-localhost",
                "0.0.0.0 ads.example # why% | --field 2 | ads.example",
                "5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8:10% | --field 1 --delimiter : | 5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8",
                "{\"id\": 7}% | --json-key id | 7"
            })
    void aKnownFormIsNotTakenForAListOfKeys(String input, String options, String keys) throws IOException {
        Path filter = filterOf("a");
        String advice = options.substring(0, options.indexOf(' '));
        run(lines(input), "", "build", "-o", filter).refused(advice, "--exact");
        run(lines(input), "", "add", filter).refused(advice);
        run(lines(input), "", "check", filter).refused(advice);
        run(lines(input), "--exact", "build", "-o", filter).ok();
        run(lines(input), options, "build", "-p", "1e-9", "-o", filter).ok();
        Run.assertHoldsExactly(filter, keys.split(" "));
    }

    @Test
    void aBlankInsideATabbedCellShiftsNoField() throws IOException {
        String table = "Rome\tYork\nNew York\tUS\n\tIT\n";
        Path named = Files.writeString(directory.resolve("cities.tsv"), table);
        assertThat(Run.of("dedup", named, "--field", 2).ok()).isEqualTo(table);
        Run.of("build", named, "-o", directory.resolve("f")).refused("--column or --field");
        Run.fed(table, "dedup", "--field", 2).refused("line 2", "--delimiter tab");
        assertThat(Run.fed(table, "dedup", "--field", 2, "--delimiter", "tab").ok())
                .isEqualTo(table);
        assertThat(Run.fed(table, "dedup", "--field", 2, "--delimiter", " ").ok())
                .isEqualTo("Rome\tYork\n\tIT\n");
    }

    @Test
    void anArchiveIsRefusedAlsoWithTheEncodingsThatTheMessageNames() throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            zip.putNextEntry(new ZipEntry("keys.txt"));
            zip.write(Run.keys(0, 1000).getBytes(UTF_8));
        }
        Path filter = directory.resolve("f.bloom");
        run(archive.toByteArray(), "", "dedup").refused("unpacked");
        for (String options : List.of("", "--encoding utf-16", "--encoding utf-8")) {
            run(archive.toByteArray(), options, "build", "-o", filter).refused("text");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zstd", "xz", "bzip2"})
    void compressedInputIsKnownByItsContentAndReadToItsEnd(String format) throws IOException {
        byte[] member = Run.compressed(format, Run.keys(0, 1000).getBytes(UTF_8));
        Path file = Files.write(directory.resolve("unnamed"), member);
        Files.write(file, Run.compressed(format, "last".getBytes(UTF_8)), StandardOpenOption.APPEND);
        assertThat(Run.of("dedup", file).ok()).isEqualTo(Run.keys(0, 1000) + "last\n");
        assertThat(Run.fed(Run.trickle(member, 3), "dedup").ok()).isEqualTo(Run.keys(0, 1000));

        Run.fed(Arrays.copyOf(member, member.length - 5), "dedup").refused("standard input", format);
        Files.writeString(file, "appended text\n", StandardOpenOption.APPEND);
        Run.of("dedup", file).refused("unnamed", format);
    }
}
