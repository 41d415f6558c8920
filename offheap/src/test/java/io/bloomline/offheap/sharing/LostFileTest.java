package io.bloomline.offheap.sharing;

import static io.bloomline.offheap.Fixtures.SPEC;
import static io.bloomline.offheap.Fixtures.assertHolds;
import static io.bloomline.offheap.Fixtures.assertSealedWith;
import static io.bloomline.offheap.Fixtures.await;
import static io.bloomline.offheap.Fixtures.bytesOf;
import static io.bloomline.offheap.Fixtures.entriesOf;
import static io.bloomline.offheap.Fixtures.fill;
import static io.bloomline.offheap.Fixtures.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bloomline.FilterKind;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a writer reports once something has moved, deleted or overwritten its file. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LostFileTest {
    private static final String LOST = "was replaced, overwritten, moved or deleted";

    @TempDir
    Path directory;

    private Path file;
    private BloomFilter writer;

    @BeforeEach
    void openWriter() throws IOException {
        file = directory.resolve("mapped.bloom");
        writer = fill(BloomFilter.openOrCreate(file, SPEC), 0, 100);
    }

    private void assertForceAndCloseThrow() {
        Throwable forcing = catchThrowable(writer::force);
        assertThatThrownBy(writer::close)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining(LOST);
        assertThat(forcing).isInstanceOf(IOException.class).hasMessageContainingAll(file.toString(), LOST);
    }

    @Test
    void deleted() throws IOException {
        Files.delete(file);
        assertForceAndCloseThrow();
        assertThat(entriesOf(directory)).isEmpty();
    }

    @Test
    void renamedOver() throws Exception {
        Files.move(save(directory.resolve("new"), SPEC, 500, 600), file, StandardCopyOption.ATOMIC_MOVE);
        await(() -> catchThrowable(() -> writer.add(1)) instanceof IllegalStateException);
        assertForceAndCloseThrow();
        assertThat(file).hasBinaryContent(bytesOf(SPEC, 500, 600));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void overwrittenInPlace(long seed) throws IOException {
        byte[] other = bytesOf(SPEC.withSeed(seed), 500, 600);
        Files.write(file, other, StandardOpenOption.WRITE);
        assertThatThrownBy(() -> writer.add(1)).hasMessageContaining(LOST);
        assertForceAndCloseThrow();
        assertThat(file).hasBinaryContent(other);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void copiedOverByItsOwnUnsealedBackup() throws IOException {
        byte[] backup = Files.readAllBytes(file);
        fill(writer, 100, 200);
        Files.write(file, backup);
        assertForceAndCloseThrow();
    }

    @Test
    void truncated() throws IOException {
        Files.write(file, new byte[0]);
        assertForceAndCloseThrow();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aMovedFileTakesItsWriterWithIt() throws IOException {
        Path moved = Files.move(file, directory.resolve("moved"));
        fill(writer, 100, 200);
        assertThatThrownBy(writer::force).hasMessageContaining(LOST);
        assertThatThrownBy(() -> save(moved, SPEC, 0, 1)).hasMessageContaining("a writer has it mapped");
        writer.close();
        assertSealedWith(moved, 0, 200);
    }

    @Test
    void theWriterOfADeletedFileDoesNotHoldUpItsSuccessor() throws IOException {
        Files.delete(file);
        fill(BloomFilter.openOrCreate(file, SPEC), 500, 600).close();
        assertThat(file).hasBinaryContent(bytesOf(SPEC, 500, 600));
        assertForceAndCloseThrow();
    }

    @Test
    void aWriteThatOutlastsAStrangersSealLeavesNoDamagedFile() throws IOException {
        writer.close();
        byte[] sealed = Files.readAllBytes(file);
        MappedFile stalled = MappedFile.open(file, FilterKind.PLAIN, header -> {}, false);
        int ticket = stalled.beginWrite();
        Files.write(file, sealed, StandardOpenOption.WRITE);
        stalled.body().write(0, new byte[] {-1}, 1);
        assertThatThrownBy(() -> stalled.endWrite(ticket)).hasMessageContaining(LOST);
        assertThatThrownBy(stalled::close).hasMessageContaining(LOST);

        try (BloomFilter loaded = BloomFilter.load(file)) {
            assertThat(loaded.openedUnsealed()).isTrue();
            assertHolds(loaded, 0, 100);
        }
    }
}
