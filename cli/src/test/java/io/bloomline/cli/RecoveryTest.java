package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.cli.input.KeyCoder;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.offheap.Filters;
import java.io.IOException;
import java.io.InputStream;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the next run makes of the files that a killed one leaves. */
@Timeout(60)
class RecoveryTest {
    private static final String ROWS = "id,n\na,1\n\"b\nb\",2\n,3\na,4\nc,5\n";
    private static final String FIRSTS = "id,n\na,1\n\"b\nb\",2\n,3\nc,5\n";

    @TempDir
    Path directory;

    private Run dedup(InputStream input) {
        return Run.fed(input, "dedup", "--column", "id", "-n", 10, "--state", file("state"), "-o", file("out"));
    }

    private Run dedup(String rows) {
        return dedup(Run.trickle(rows.getBytes(UTF_8), 1000));
    }

    private Path file(String name) {
        return directory.resolve(name);
    }

    /** Writes the files that a run leaves when it dies after appending the rows for these keys. */
    private void leaveJournal(boolean fromPipe, boolean commits, String... keys) throws IOException {
        KeyCoder coder = new Hashing(Filters.describe(file("state")).spec()).newCoder();
        try (AppendedFile out = AppendedFile.open(file("out"), new Selection(false, null), false);
                Journal journal = new Journal(file("state"), out, fromPipe)) {
            for (String key : keys) {
                KeyRun run = new KeyRun();
                run.load(LongBuffer.wrap(new long[] {coder.code(key.getBytes(UTF_8), 0, key.length())}));
                journal.announce(run, true, key.length() + 3);
                out.output().append(key + ",0\n");
                if (commits) {
                    journal.commit();
                }
            }
        }
    }

    @Test
    void whereverTheJournalAndTheOutputBreakOffARerunGivesEachRowOnce() throws IOException {
        dedup(ROWS).ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS);
        byte[] state = Files.readAllBytes(file("state"));
        leaveJournal(true, true, "x", "y");
        byte[] journal = Files.readAllBytes(file("state.journal"));
        String whole = FIRSTS + "x,0\ny,0\n";
        // The last entry has 29 bytes, and its commit mark one.
        int lastEntry = journal.length - 30;
        int[][] kills = {
            {3, 0},
            {lastEntry - 20, 0},
            {lastEntry - 1, 2},
            {lastEntry - 1, 4},
            {lastEntry, 4},
            {lastEntry + 25, 4},
            {journal.length - 1, 5},
            {journal.length - 1, 8},
            {journal.length, 8},
            {journal.length, 6}
        };
        for (int[] kill : kills) {
            Files.write(file("state"), state);
            Files.write(file("state.journal"), Arrays.copyOf(journal, kill[0]));
            Files.writeString(file("out"), whole.substring(0, FIRSTS.length() + kill[1]));
            dedup("id,n\nx,0\ny,0\n").ok();
            assertThat(Files.readString(file("out"))).as(Arrays.toString(kill)).isEqualTo(whole);
            assertThat(file("state.journal")).doesNotExist();
        }
    }

    @Test
    void committedRowsOfAPipeStayThoughThePipeDoesNotBringThemAgain() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(true, true, "x");
        dedup("").ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\n");
    }

    @Test
    void aFirstRunOnFilesThatDiedWhileSavingIsUndone() throws IOException {
        dedup("").ok();
        leaveJournal(false, true, "x");
        Files.delete(file("state"));
        dedup(ROWS).ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS);
    }

    @Test
    void linesThatSomeoneElseWroteAreNeverCut() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(false, false, "x");
        Files.writeString(file("out"), "theirs,0\n", StandardOpenOption.APPEND);
        assertThat(dedup("").err()).contains("may come twice");
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\ntheirs,0\n");

        leaveJournal(false, false, "y");
        String rotated = Files.readString(Files.move(file("out"), file("out.1")));
        Files.writeString(file("out"), rotated);
        dedup("").ok();
        assertThat(Files.readString(file("out"))).isEqualTo(rotated);
    }

    @Test
    void anotherFileWithTheJournalsNameIsLeftAlone() throws IOException {
        Files.writeString(file("state.journal"), "my notes");
        dedup(ROWS).refused("state.journal", "move the file");
        assertThat(file("state.journal")).hasContent("my notes");
    }
}
