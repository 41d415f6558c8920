package io.bloomline.cli;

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
        assertThat(Run.fed(input, "dedup").ok()).isEqualTo("a\r\na \nA\n10%\r99%\n99%\na x\n");
        assertThat(Run.fed("a 1\n a 2\nb 1\n", "dedup", "--field", 1).ok()).isEqualTo("a 1\nb 1\n");
        Run.fed("a\ra\r", "dedup").refused("CR alone");
    }

    @Test
    void stateCarriesOnAcrossRunsAndPastABadLine() throws IOException {
        Path state = Files.createFile(directory.resolve("state"));
        assertThat(Run.fed("a\nb\na\n", "dedup", "--state", state).ok()).isEqualTo("a\nb\n");
        assertThat(Run.fed("b\nc\n\0\nd\n", "dedup", "--state", state)
                        .refused("line 3")
                        .out())
                .isEqualTo("c\n");
        assertThat(Run.fed("a\nc\nd\n", "dedup", "--state", state).ok()).isEqualTo("d\n");
        assertThat(directory.toFile().list()).containsExactly("state");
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
