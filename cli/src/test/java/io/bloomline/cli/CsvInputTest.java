package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.Key;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class CsvInputTest {
    @TempDir
    Path directory;

    private void assertKeys(String csv, String column, String... keys) throws IOException {
        Path filter = directory.resolve("f.bloom");
        Run.fed(Run.trickle(csv.getBytes(UTF_8), 7), "build", "--column", column, "-p", "1e-9", "-o", filter)
                .ok();
        Run.assertHoldsExactly(filter, keys);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,n\n1,\"a, b\",0\n2,NA,0\n3,\"c\n\"\"d\"\"\",0\n",
                "\uFEFFid,NAME ,n\r\n1,\"a, b\",0\r\n2,NA,0\r\n3,\"c\r\n\"\"d\"\"\",0",
                "id,name,n\r1,\"a, b\",0\r2,NA,0\r3,\"c\r\"\"d\"\"\",0\r",
                "id;name;n\n1;a, b;0,5\n2;NA;0,5\n3;\"c\n\"\"d\"\"\";0,5\n",
                "sep=;\nid;name;n\n1;a, b;0\n2;NA;0\n3;\"c\n\"\"d\"\"\";0\n",
                "id\tname\tn\n1\ta, b\t0\n2\tNA\t0\n3\t\"c\n\"\"d\"\"\"\t0\n",
                "id, name, n\n1, \"a, b\" , 0\n2, NA , 0\n3, \"c\n\"\"d\"\"\", 0\n",
                "\"The\" report\nMade,today\n\nid,name,n\n1,\"a, b\",0\n2,NA,0\n3,\"c\n\"\"d\"\"\",0\n",
                "Name,,\n,,\nid,name,n\n1,\"a, b\",0\n2,NA,0\n3,\"c\n\"\"d\"\"\",0\n",
                "\"row\nid\",name,n,\n1,\"a, b\",0,\n\n4,,0,\n2,NA,0,\n3,\"c\n\"\"d\"\"\",0,\n,,,\n",
                ",name\n1,\"a, b\"\n2,NA\n3,\"c\n\"\"d\"\"\"\n"
            })
    void aColumnGivesTheSameKeysHoweverTheFileWasSaved(String csv) throws IOException {
        assertKeys(csv, "name", "a, b", "NA", "c\n\"d\"");
    }

    @Test
    void exactTakesTheWholeLinesOfACsvFile() throws IOException {
        Path rows = Files.writeString(directory.resolve("rows.csv"), "a,1\na,2\na,1\n");
        Run.of("dedup", rows).refused("--column", "--exact");
        assertThat(Run.of("dedup", rows, "--exact").ok()).isEqualTo("a,1\na,2\n");
    }

    @Test
    void aLabelAboveTheTableIsNotItsHeader() throws IOException {
        assertKeys("Email,admin@example.com\n\nid,Email\n1,a@example.com\n", "email", "a@example.com");
        assertKeys("Account,12345,\nPeriod,2024-01,2024-02\nDate,Account,Sum\n2024-01-02,777,10\n", "account", "777");
        assertKeys("name,2024\nann,1\nname,none\nbob,2\n", "name", "ann", "name", "bob");
    }

    @Test
    void aHeaderThatIsShorterThanItsRowsCostsNoKey() {
        String trailing = "id,email\n1,a@example.com,\n2,b@example.com,\n";
        assertThat(Run.fed(trailing, "dedup", "--column", 2, "--header").ok()).isEqualTo(trailing);
        Run.fed("id,n\n1,2,3\n4,5,6\n", "dedup", "--column", 2, "--header").refused("line 2", "3 cells", "first row");
    }

    @Test
    void aDoubtfulDelimiterIsRefused() {
        Run.fed("1,a;b\n2,c;d\n", "dedup", "--column", 1).refused("';'", "--delimiter");
        Run.fed("url\nhttp://a/;s=1\nhttp://b/;s=2\n", "dedup", "--column", 1).refused("';'", "--delimiter");
        Run.fed("1,a;b\n2,c;d\n", "dedup", "--column", 1, "--delimiter", ",").ok();
        Run.fed("1,a;b\n2,c\n", "dedup", "--column", 1).ok();
    }

    @Test
    void aSingleColumnNeedsNoDelimiter() throws IOException {
        assertKeys("Our list\nEmail\na;b\nc\n", "email", "a;b", "c");
    }

    @Test
    void byNumberEveryRowIsDataUnlessThereIsSaidToBeAHeader() throws IOException {
        assertKeys("pear,green\nplum,blue\n", "2", "green", "blue");
        assertKeys("pear;green\r\nplum;\"blue, or red\"", "2", "green", "blue, or red");
        String words = "ann,red\nann,red\n";
        assertThat(Run.fed(words, "dedup", "--column", 1).ok()).isEqualTo("ann,red\n");
        assertThat(Run.fed(words, "dedup", "--column", 1, "--no-header").ok()).isEqualTo("ann,red\n");
        assertThat(Run.fed(words, "dedup", "--column", 1, "--header").ok()).isEqualTo(words);
        Run.fed("id\n1\n", "build", "--column", 1, "--keys", "long", "-o", directory.resolve("f"))
                .refused("line 1", "--header");
    }

    @Test
    void severalColumnsAreAKeyWithThoseTextFields() throws IOException {
        Path filter = directory.resolve("f.bloom");
        String csv = "a,n,b\nab,1,c\na,2,bc\n ab ,3,c\nx,4,\nx,5,\n,6,\n,7,\n";
        assertThat(Run.fed(csv, "dedup", "--column", "a", "--column", "B").ok())
                .isEqualTo("a,n,b\nab,1,c\na,2,bc\nx,4,\n,6,\n,7,\n");
        Run.fed(csv, "build", "--column", "b", "--column", 1, "-p", "1e-9", "-o", filter)
                .ok();
        try (BloomFilter built = BloomFilter.load(filter);
                BloomFilter expected = BloomFilter.allocate(built.spec())) {
            Key key = expected.newKey();
            expected.add(key.clear().put("c").put("ab"));
            expected.add(key.clear().put("bc").put("a"));
            expected.add(key.clear().put("").put("x"));
            assertThat(built.contentEquals(expected)).isTrue();
        }
        Run.fed(csv, "dedup", "--column", "a", "--column", "z").refused("no column 'z'", "3 'b'");
    }

    @Test
    void aNumberPastTheLastColumnIsAName() throws IOException {
        assertKeys("city,2024\nRome,7\n", "2024", "7");
    }

    @Test
    void rowsComeOutUnchangedBelowOneHeader() throws IOException {
        String header = "id; \"Name\"\r\n";
        Path first = Files.writeString(directory.resolve("1.csv"), "Title\r\n" + header + "1; \"a\r\nb\" \r\n2;c\r\n");
        Path second = Files.writeString(directory.resolve("2.csv"), header + "3; c \r\n4;\"d\"");
        assertThat(Run.of("dedup", first, second, "--column", "name").ok())
                .isEqualTo(header + "1; \"a\r\nb\" \r\n2;c\r\n4;\"d\"\n");

        Path filter = directory.resolve("f.bloom");
        Run.fed("c\n", "build", "-p", "1e-9", "-o", filter).ok();
        assertThat(Run.of("check", filter, first, "--column", "name").ok()).isEqualTo(header + "2;c\r\n");
        assertThat(Run.of("check", "-c", filter, first, second, "--column", "name")
                        .ok())
                .isEqualTo("2\n");
        Run none = Run.of("check", filter, first, "--column", "id");
        assertThat(none.out()).isEqualTo(header);
        assertThat(none.status()).isEqualTo(1);
    }

    @Test
    void quotedRowsSurviveEveryBlockBoundary() {
        Random random = new Random(5);
        StringBuilder csv = new StringBuilder("id,note\n");
        StringBuilder firsts = new StringBuilder(csv);
        for (int id = 0; id < 20_000; id++) {
            String row = id + ",\"" + "ü,\"\"\r\n".repeat(random.nextInt(9)) + "\"\n";
            firsts.append(row);
            csv.append(row).append(random.nextInt(id + 1)).append(",again\n");
        }
        assertThat(Run.fed(csv.toString(), "dedup", "--column", "id").ok().contentEquals(firsts))
                .isTrue();
    }

    @Test
    void anUnknownOrUnnamedColumnListsTheColumns() throws IOException {
        Path csv = Files.writeString(directory.resolve("t.CSV"), "Title\n\nkind;value\nemail;a@example.com\nfax;1\n");
        Run.of("dedup", csv).refused("--column", "1 'kind', 2 'value'");
        Run.of("dedup", csv, "--column", "mail").refused("no column 'mail'", "1 'kind', 2 'value'");
        Run.of("dedup", csv, "--column", "email").refused("no column 'email'", "1 'kind', 2 'value'");
        Run.of("dedup", csv, "--column", 3).refused("no column '3'", "1 'kind', 2 'value'");
    }

    @Test
    void anUnknownColumnIsNotBlamedOnGzip() throws IOException {
        Path zipped = directory.resolve("t.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            out.write("id,n\n1,2\n".getBytes(UTF_8));
        }
        Run.of("dedup", zipped, "--column", "mail").refused("t.csv.gz: there is no column 'mail'");
    }

    @Test
    void whatCouldBeMisreadIsRefusedWithItsLine() {
        Run.fed("a,b\n1,2\n3,\"4\n5,6\n", "dedup", "--column", "a").refused("line 3", "never closed");
        Run.fed("a,b\n1,2\n\"3\"x,4\n", "dedup", "--column", "a").refused("line 3", "closing quote");
        Run.fed("a,b\n1,2\nFoo, Inc,4\n", "dedup", "--column", "b").refused("line 3", "3 cells");
        Run.fed("id,ID\n1,2\n", "dedup", "--column", "Id").refused("columns 1 and 2");
        Run.fed("a\n\"" + ("x".repeat(999) + "\n").repeat(17_000), "dedup", "--column", "a")
                .refused("line 2", "16 MiB");
        Run.fed(new byte[] {'a', '\n', '1', '\n', (byte) 0xFC}, "build", "--column", "a", "-o", directory.resolve("f"))
                .refused("line 3", "--encoding");
    }

    @Test
    void commentsDelimitersAndExactApplyToCsv() {
        assertThat(Run.fed(
                                "# a|b\na|b\n1|x\n#2|y\n3|x\n4| x\n",
                                "dedup",
                                "--column=b",
                                "--delimiter=|",
                                "--comment=#",
                                "--exact")
                        .ok())
                .isEqualTo("a|b\n1|x\n4| x\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Total,7\n", "Exported today\n"})
    void aLikelyFooterIsKeptAndMentioned(String footer) {
        Run run = Run.fed("id,n\na,7\n" + footer, "dedup", "--column", "id");
        assertThat(run.ok()).endsWith(footer);
        assertThat(run.err()).contains("line 3", "footer");
    }

    @Test
    void anEmptyInputHasNoRows() {
        assertThat(Run.fed("\n", "dedup", "--column", "id").ok()).isEmpty();
    }
}
