package io.bloomline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.cli.input.KeyCoder;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.offheap.Filters;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /**
     * Leaves the files of a run that died after appending a row for each key, and returns the journal and the output as a
     * kill could have found them at each step on the way.
     */
    private List<Moment> leaveJournal(boolean fromPipe, boolean commits, String... keys) throws IOException {
        KeyCoder coder = new Hashing(Filters.describe(file("state")).spec()).newCoder();
        List<Moment> moments = new ArrayList<>();
        try (AppendedFile out = AppendedFile.open(file("out"), new Selection(false, null), false);
                Journal journal = new Journal(file("state"), out, fromPipe)) {
            for (String key : keys) {
                KeyRun run = new KeyRun();
                run.load(LongBuffer.wrap(new long[] {coder.code(key.getBytes(UTF_8), 0, key.length())}));
                String row = key + ",0\n";
                int before = now().journal().length;
                journal.beforeWriting(ByteBuffer.wrap(row.getBytes(UTF_8)), run, true);
                Moment announced = now();
                for (int length = announced.journal().length; length >= before; length -= 13) {
                    moments.add(new Moment(Arrays.copyOf(announced.journal(), length), announced.output()));
                }
                for (char character : row.toCharArray()) {
                    out.output().append(character);
                    moments.add(now());
                }
                journal.afterWriting();
                moments.add(now());
                if (commits) {
                    journal.commit();
                    moments.add(now());
                }
            }
        }
        return moments;
    }

    private record Moment(byte[] journal, String output) {}

    private Moment now() throws IOException {
        return new Moment(Files.readAllBytes(file("state.journal")), Files.readString(file("out")));
    }

    private void goBackTo(Moment moment) throws IOException {
        Files.write(file("state.journal"), moment.journal());
        Files.writeString(file("out"), moment.output());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whereverARunIsKilledARerunGivesEachRowOnce(boolean fromPipe) throws IOException {
        dedup(ROWS).ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS);
        byte[] state = Files.readAllBytes(file("state"));
        for (Moment kill : leaveJournal(fromPipe, fromPipe, "x", "y")) {
            Files.write(file("state"), state);
            goBackTo(kill);
            assertThat(dedup("id,n\nx,0\ny,0\n").err()).isEmpty();
            assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\ny,0\n");
            assertThat(file("state.journal")).doesNotExist();
        }
    }

    @Test
    void aCommitWhoseRowsAPowerCutLostDoesNotCount() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(true, true, "x", "y");
        Files.writeString(file("out"), FIRSTS + "x,0\n");
        dedup("id,n\nx,0\ny,0\n").ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\ny,0\n");
    }

    @Test
    void aRunOnFilesThatCouldNotSaveLosesNoRowsWhenItsOutputIsThrownAway() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(false, true, "x");
        Files.move(file("out"), file("discarded"));
        dedup("id,n\nx,0\n").ok();
        assertThat(Files.readString(file("out"))).isEqualTo("id,n\nx,0\n");
    }

    @Test
    void aRunOnFilesThatDiedAfterSavingKeepsItsRows() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(false, true, "x");
        Run.fed("x\n", "add", file("state")).ok();
        dedup("id,n\nx,0\n").ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\n");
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
    void rowsThatSomeoneElseAppendedStayAndTheRowsBeforeThemDoNotComeTwice() throws IOException {
        dedup(ROWS).ok();
        leaveJournal(false, false, "x");
        Files.writeString(file("out"), "theirs,0\n", StandardOpenOption.APPEND);
        assertThat(dedup("id,n\nx,0\n").err()).contains("changed by something else");
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\ntheirs,0\n");
    }

    @Test
    void someoneElsesRowInThePlaceOfTheRunsOwnIsNeverCut() throws IOException {
        dedup(ROWS).ok();
        byte[] state = Files.readAllBytes(file("state"));
        for (Moment kill : leaveJournal(false, false, "a long key")) {
            Files.write(file("state"), state);
            goBackTo(new Moment(kill.journal(), FIRSTS + "t,0\n"));
            dedup("id,n\na long key,0\n").ok();
            assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "t,0\na long key,0\n");
        }
    }

    /** A volume that is mounted again can have another device number, which looks the same as this. */
    @Test
    void aTornRowIsAlsoCutFromACopyOfTheOutput() throws IOException {
        dedup(ROWS).ok();
        Moment torn = leaveJournal(false, false, "x").stream()
                .filter(moment -> moment.output().endsWith("x,"))
                .findFirst()
                .orElseThrow();
        Files.move(file("out"), file("original"));
        goBackTo(torn);
        dedup("id,n\nx,0\n").ok();
        assertThat(Files.readString(file("out"))).isEqualTo(FIRSTS + "x,0\n");
    }

    @Test
    void theJournalCannotBeTheOutput() {
        Run.fed("a\n", "dedup", "--state", file("state"), "-o", file("state.journal"))
                .refused("for its journal");
    }

    @Test
    void anotherFileWithTheJournalsNameIsLeftAlone() throws IOException {
        Files.writeString(file("state.journal"), "my notes");
        dedup(ROWS).refused("state.journal", "move the file");
        assertThat(file("state.journal")).hasContent("my notes");
    }
}
