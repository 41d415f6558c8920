package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class DedupTest {
    @TempDir
    Path directory;

    @Test
    void printsFirstLinesInOrderWhileItGrows() {
        List<String> lines = new Random(1)
                .ints(200_000, 0, 100_000)
                .mapToObj(i -> "line " + i + "\n")
                .toList();
        String input = String.join("", lines);
        String firsts = String.join("", lines.stream().distinct().toList());
        assertThat(Run.fed(input, "dedup", "-n", 100).ok().equals(firsts)).isTrue();
        assertThat(Run.fed(input, "dedup", "--state", directory.resolve("s"))
                        .ok()
                        .equals(firsts))
                .isTrue();
    }

    @Test
    void comparesWholeLinesAsTheyAreUnlessGivenAField() {
        String input = "a\r\na \nA\n\na\n10%\r99%\n99%\na x\n";
        assertThat(Run.fed(input, "dedup").ok()).isEqualTo("a\r\na \nA\n\n10%\r99%\n99%\na x\n");
        assertThat(Run.fed("a 1\n a 2\nb 1\n", "dedup", "--field", 1).ok()).isEqualTo("a 1\nb 1\n");
        Run.fed("a\ra\r", "dedup").refused("CR alone");
    }

    @Test
    void repeatsAreTheOtherLines() {
        assertThat(Run.fed("a 1\nb 2\nc 1\nalone\nd 1\n", "dedup", "--field", 2, "--repeats")
                        .ok())
                .isEqualTo("c 1\nd 1\n");
    }

    @Test
    void aPipeCountsUpToABadLine() throws IOException {
        Path state = Files.createFile(directory.resolve("state"));
        Object[] dedup = {"dedup", "--column", 1, "--state", state};
        assertThat(Run.fed("a\nb\na\n", dedup).ok()).isEqualTo("a\nb\n");
        assertThat(Run.fed("b\nc\n\"x\"x\nd\n", dedup).refused("line 3").out()).isEqualTo("c\n");
        assertThat(Run.fed("a\nc\nd\n", dedup).ok()).isEqualTo("d\n");
        assertThat(directory.toFile().list()).containsOnly("state", ".state.bloomline-keys");
    }

    @Test
    void aRunOnFilesThatFailsLeavesTheStateAndTheOutputAsTheyWere() throws IOException {
        Path state = directory.resolve("state");
        Path out = directory.resolve("out.csv");
        Path input = Files.writeString(directory.resolve("in.csv"), "id\na\nb\n\"c\"c\n");
        Object[] printing = {"dedup", input, "--column", "id", "--state", state};
        Object[] appending = {"dedup", input, "--column", "id", "--state", state, "-o", out};
        Run.of(printing).refused("line 4");
        Files.writeString(input, "id\na\nb\nc\n");
        assertThat(Run.of(printing).ok()).isEqualTo("id\na\nb\nc\n");

        byte[] before = Files.readAllBytes(state);
        Files.writeString(out, "id\r\nold\n");
        Files.writeString(input, "id\na\nd\n\"e\"e\n");
        Run.of(appending).refused("line 4");
        assertThat(state).hasBinaryContent(before);
        assertThat(Files.readString(out)).isEqualTo("id\r\nold\n");
        Files.writeString(input, "id\na\nd\ne\n");
        assertThat(Run.of(appending).ok()).isEmpty();
        assertThat(Files.readString(out)).isEqualTo("id\r\nold\nd\ne\n");
    }

    @Test
    void appendingEndsAnUnfinishedLineAndWritesOneBom() throws IOException {
        Path out = Files.writeString(directory.resolve("out"), "old");
        Run.fed("a\n", "dedup", "-o", out).ok();
        assertThat(Files.readString(out)).isEqualTo("old\na\n");

        Path wide = directory.resolve("wide");
        for (String rows : List.of("id\na\n", "id\nb\n")) {
            Run.fed(rows.getBytes(UTF_16LE), "dedup", "--column", "id", "--encoding", "utf-16", "-o", wide)
                    .ok();
        }
        assertThat(wide).hasBinaryContent("\uFEFFid\na\nb\n".getBytes(UTF_16LE));
        Run.fed("a\n", "dedup", "-o", wide).refused("not UTF-8 text");
    }

    @Test
    void aStateRefusesKeysThatAreMadeAnotherWay() throws IOException {
        Path state = directory.resolve("state");
        Run.fed("id,qty\n1,2\n", "dedup", "--column", "id", "--state", state).ok();
        Run.fed("id,qty\n7,1\n", "dedup", "--column", "qty", "--state", state).refused("--column id", "--column qty");
        Run.fed("1\n", "dedup", "--state", state).refused("--column id", "whole lines");
        Run.fed("1\n", "dedup", "--field", 1, "--state", state).refused("--column id", "--field 1");
        Run.fed("id\n1\n", "dedup", "--column", "id", "-i", "--state", state).refused("without -i");

        Path copy = Files.copy(state, directory.resolve("copy"));
        Run.fed("id,qty\n7,1\n", "dedup", "--column", "qty", "--state", copy).refused("other options");
        assertThat(Run.fed("qty;ID\n5;1\n5;2\n", "dedup", "--column", "ID", "--state", copy)
                        .ok())
                .isEqualTo("qty;ID\n5;2\n");
    }

    /** Version 1.0 saved this state from {@code dedup --column id -n 10}, with the keys a and b. */
    @Test
    void aStateOfVersion1OpensWholeAndKeepsTheOptionsThatItIsNextUsedWith() throws IOException {
        Path state = Files.copy(Path.of("src/test/resources/dedup-1.0.state"), directory.resolve("state"));
        assertThat(Run.fed("id\na\nc\nb\n", "dedup", "--column", "id", "--state", state)
                        .ok())
                .isEqualTo("id\nc\n");
        Run.fed("a\n", "dedup", "--state", state).refused("--column id");
    }

    @Test
    void withNoRenewARepeatDoesNotKeepItsKeyAlive() throws IOException {
        Path state = directory.resolve("state");
        Run.fed("a\n", "dedup", "--window", "1h", "--no-renew", "--state", state)
                .ok();
        AtomicLong time = new AtomicLong(System.currentTimeMillis());
        try (WindowedBloomFilter saved = WindowedBloomFilter.load(state, time::get)) {
            time.addAndGet(Duration.ofMinutes(40).toMillis());
            assertThat(saved.add("a")).isFalse();
            time.addAndGet(Duration.ofMinutes(40).toMillis());
            assertThat(saved.add("a")).isTrue();
        }
        Path renewing = directory.resolve("renewing");
        Run.fed("a\n", "dedup", "--window", "1h", "--state", renewing).ok();
        Run.of("dedup", "--no-renew", "--state", renewing).refused("without --no-renew");
    }

    @Test
    void stateRecordsTheLinesThatWereWrittenAndNoOthers() {
        Path state = directory.resolve("state");
        String input = Run.keys(0, 1000);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        OutputStream fillsUp = new OutputStream() {
            @Override
            public void write(int b) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (written.size() > 3000) {
                    throw new IOException("No space left on device");
                }
                written.write(bytes, offset, length);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(Run.trickle(input.getBytes(UTF_8), 500), fillsUp, err, stream -> false);

        assertThat(Bloomline.run(console, "dedup", "--state", state.toString())).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("standard output: No space");
        assertThat(written.toString(UTF_8)
                        + Run.fed(input, "dedup", "--state", state).ok())
                .isEqualTo(input);
    }

    @Test
    void aWindowForgets() throws IOException {
        Path state = directory.resolve("state");
        AtomicLong time = new AtomicLong(
                System.currentTimeMillis() - Duration.ofMinutes(80).toMillis());
        try (WindowedBloomFilter earlier =
                WindowedBloomFilter.allocate(FilterSpec.ofBytes(100, 1e-9), Duration.ofHours(1), time::get)) {
            earlier.add("old");
            time.addAndGet(Duration.ofMinutes(50).toMillis());
            earlier.add("recent");
            earlier.save(state);
        }
        assertThat(Run.fed("old\nrecent\nold\n", "dedup", "--window", "1h", "--state", state)
                        .ok())
                .isEqualTo("old\n");
    }

    @Test
    void aStateThatDoesNotMatchIsRefusedAndKept() throws IOException {
        Path state = directory.resolve("state");
        Run.fed("a\n", "dedup", "--window", "90m", "--state", state).ok();
        Run.of("dedup", "--window", "1h", "--state", state).refused("--window 1h30m");
        Run.of("dedup", "-p", "1%", "--state", state).refused("-p 1e-9");
        assertThat(Run.fed("a\nb\n", "dedup", "--state", state).ok()).isEqualTo("b\n");

        Run.fed("a\n", "build", "-o", state).ok();
        Run.of("dedup", "--state", state).refused("plain filter");
        Files.writeString(state, "notes");
        Run.of("dedup", "--state", state).refused("cannot read");
        assertThat(state).hasContent("notes");
    }
}
