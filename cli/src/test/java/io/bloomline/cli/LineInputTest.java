package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.offheap.BloomFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LineInputTest {
    private static final int LINE_LIMIT = 16 << 20;

    @TempDir
    Path directory;

    private Path filter;

    @BeforeEach
    void nameFilter() {
        filter = directory.resolve("f.bloom");
    }

    private Run build(InputStream input, Object... options) {
        return Run.fed(
                input,
                Stream.concat(Stream.of("build", "-p", "1e-9", "-o", filter), Stream.of(options))
                        .toArray());
    }

    private Run build(String input, Object... options) {
        return build(Run.trickle(input.getBytes(UTF_8), Integer.MAX_VALUE), options);
    }

    private void assertHoldsExactly(String... keys) throws IOException {
        Run.assertHoldsExactly(filter, keys);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\nMüller\n订单 1\n😀\n",
                "a\r\nMüller\r\n订单 1\r\n😀\r\n",
                "a\rMüller\r订单 1\r😀\r",
                "\uFEFFa\nMüller\r\n\uFEFF订单 1\n😀",
                "\n\na\n \t\nMüller\n\r\n订单 1\n😀\n\n",
                " a \n\tMüller\t\n\u3000订单 1\u00A0\n😀 \r\n"
            })
    void keysAreThoseOfTheJavaApiHoweverTheFileWasSaved(String input) throws IOException {
        for (int bytesPerRead : new int[] {1, 5, 1000}) {
            build(Run.trickle(input.getBytes(UTF_8), bytesPerRead)).ok();
            assertHoldsExactly("a", "Müller", "订单 1", "😀");
        }
    }

    @Test
    void exactKeepsBlanksButNotLineEnds() throws IOException {
        build("\uFEFF a \r\n\n \nb\rc\n", "--exact").ok();
        assertHoldsExactly(" a ", " ", "b\rc");
    }

    @Test
    void caseAndHashSignsAreKept() throws IOException {
        build("#one\nTwo # 2\n").ok();
        assertHoldsExactly("#one", "Two # 2");
    }

    @Test
    void aCommentStartsAWord() throws IOException {
        build("# title\n  #indented\na # note\nhttp://example.com/#top\n", "--comment", "#")
                .ok();
        assertHoldsExactly("a", "http://example.com/#top");
    }

    @Test
    void aFieldIsSplitOnBlanksAndALineWithoutItIsReported() throws IOException {
        Run run = build("# hosts\n127.0.0.1  a\n ::1\tb c\nalone\n::1 # none\n", "--field", 2, "--comment", "#");
        run.ok();
        assertThat(run.err()).contains("line 4 and 1 more have no key", "--field 2", "several names");
        assertHoldsExactly("a", "b");
    }

    @Test
    void aLongLineAmongShortOnesIsAKey() throws IOException {
        String longLine = "x".repeat(70_000);
        String longest = "y".repeat(LINE_LIMIT);
        build("a\n" + longLine + "\nb\n" + longest + "\r\nc\n").ok();
        assertHoldsExactly("a", longLine, "b", longest, "c");
    }

    @Test
    void aLineAboveTheLimitIsRefusedWithoutReadingToItsEnd() {
        build("a\n" + "y".repeat(LINE_LIMIT + 1) + "\n").refused("line 2", "16 MiB");
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }
        };
        build(endless).refused("line 1", "16 MiB");
        assertThat(filter).doesNotExist();
    }

    @Test
    void textThatIsNotUtf8IsRefusedWithItsLine() {
        byte[] input = (Run.keys(0, 200_000) + "\nMüller\n" + Run.keys(0, 200_000) + "ü\n").getBytes(ISO_8859_1);
        build("other\n").ok();
        Run run = Run.fed(input, "check", "-v", filter).refused("standard input, line 200002:", "--encoding");
        assertThat(run.out().equals(Run.keys(0, 200_000))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u00C0\u0080", "\u00ED\u00A0\u0080", "\u00F4\u0090\u0080\u0080", "\u00E8\u00AE", "\u0080"})
    void everyKindOfMalformedUtf8IsRefused(String bytes) {
        Run.fed(("a\n" + bytes).getBytes(ISO_8859_1), "build", "-o", filter).refused("line 2", "UTF-8");
    }

    @Test
    void utf16IsRefusedWithOrWithoutItsBom() {
        Run.fed("ab\ncd\n".getBytes(UTF_16LE), "dedup").refused("line 1", "--encoding utf-16");
        Run.fed("\uFEFFab\ncd\n".getBytes(UTF_16LE), "dedup").refused("line 1", "--encoding utf-16");
        assertThat(Run.fed("a\0b\n", "dedup", "--encoding", "utf-8").ok()).isEqualTo("a\0b\n");
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE,''", "UTF-16LE,\uFEFF", "UTF-16BE,\uFEFF"})
    void theAdvisedUtf16ReadsEachUsualForm(Charset saved, String bom) {
        Run run = Run.fed((bom + "ab\ncd\nab\n").getBytes(saved), "dedup", "--encoding", "utf-16");
        assertThat(run.bytes()).isEqualTo("\uFEFFab\ncd\n".getBytes(UTF_16LE));
    }

    @Test
    void anotherEncodingGivesTheSameKeysAndItsOwnBytesBack() throws IOException {
        String pairs = "x" + "😀".repeat(40_000);
        build(Run.trickle(("\uFEFFMüller\r\n" + pairs).getBytes(UTF_16LE), 8191), "--encoding", "utf-16")
                .ok();
        assertHoldsExactly("Müller", pairs);
        Run check = Run.fed("Möller\nMüller\n".getBytes(ISO_8859_1), "check", filter, "--encoding", "latin1");
        assertThat(check.bytes()).isEqualTo("Müller\n".getBytes(ISO_8859_1));
        Run.fed("a\nb\n\u0081\n".getBytes(ISO_8859_1), "dedup", "--encoding", "windows-1252")
                .refused("line 3", "windows-1252");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,windows-1252,this is UTF-8",
        "UTF-8,utf-16,not UTF-16",
        "windows-1252,utf-16,not UTF-16",
        "windows-1252,latin1,windows-1252",
        "UTF-16BE,utf-16,utf-16be",
        "UTF-16LE,windows-1252,utf-16"
    })
    void anEncodingThatTheBytesContradictIsRefused(Charset saved, String named, String cause) {
        byte[] input = "plain\nMüller\n5 €\n".getBytes(saved);
        Run.fed(input, "build", "--encoding", named, "-o", filter).refused(cause);
    }

    @Test
    void longKeysAreNumbers() throws IOException {
        build(" 42\n+7\n007\n-1\n9223372036854775807\n-9223372036854775808\n", "--keys", "long")
                .ok();
        try (BloomFilter built = BloomFilter.load(filter)) {
            long[] keys = {42, 7, -1, Long.MAX_VALUE, Long.MIN_VALUE};
            assertThat(built.mightContainAll(keys, 0, 5, new boolean[5])).isEqualTo(5);
            assertThat(built.spec().expectedKeys()).isEqualTo(5);
        }
        assertThat(Run.fed("042\n43\n", "check", filter).ok()).isEqualTo("042\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "-", "1.0", "1e3", "1,000", "１２", "9223372036854775808"})
    void aLineThatIsNoLongIsRefused(String line) {
        build("1\n\n" + line + "\n", "--keys", "long").refused("line 3", "'" + line + "'");
    }

    @Test
    void filesGzipMembersAndStandardInputAreReadInTurn() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (String member : List.of("b\n", "c")) {
            try (GZIPOutputStream zip = new GZIPOutputStream(members)) {
                zip.write(member.getBytes(UTF_8));
            }
        }
        Path plain = Files.writeString(directory.resolve("@a.txt"), "a");
        Path zipped = Files.write(directory.resolve("b.GZ"), members.toByteArray());
        assertThat(Run.fed("d\na\n", "dedup", plain, zipped, "-").ok()).isEqualTo("a\nb\nc\nd\n");

        Files.write(zipped, Arrays.copyOf(members.toByteArray(), 14));
        build("", zipped).refused("b.GZ", "cut short");
        Files.write(zipped, members.toByteArray());
        Files.writeString(zipped, "appended\n", StandardOpenOption.APPEND);
        build("", zipped).refused("b.GZ", "gzip");
    }

    @Test
    void aMissingFileFailsBeforeAnyOutput() {
        assertThat(Run.fed("a\n", "dedup", "-", directory.resolve("gone"))
                        .refused("gone: no such file")
                        .out())
                .isEmpty();
        Run.of("dedup", directory).refused("is a directory");
    }
}
