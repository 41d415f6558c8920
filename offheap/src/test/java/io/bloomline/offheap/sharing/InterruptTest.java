package io.bloomline.offheap.sharing;

import static io.bloomline.offheap.Fixtures.SPEC;
import static io.bloomline.offheap.Fixtures.assertSealedWith;
import static io.bloomline.offheap.Fixtures.fill;
import static io.bloomline.offheap.Fixtures.save;

import io.bloomline.offheap.BloomFilter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Interrupts that arrive in the middle of a call, as when an executor is shut down. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptTest {
    @TempDir
    Path directory;

    private static void repeatUnderInterrupts(int times, Callable<?> call) throws Exception {
        FutureTask<?> task = new FutureTask<>(() -> {
            for (int i = 0; i < times; i++) {
                call.call();
            }
            return null;
        });
        Thread thread = new Thread(task);
        thread.start();
        while (!task.isDone()) {
            thread.interrupt();
        }
        task.get();
    }

    @Test
    void aWriterKeepsItsFile() throws Exception {
        Path file = directory.resolve("mapped");
        try (BloomFilter writer = BloomFilter.openOrCreate(file, SPEC)) {
            repeatUnderInterrupts(2000, () -> {
                writer.force();
                return null;
            });
            fill(writer, 0, 100);
        }
        assertSealedWith(file, 0, 100);
    }

    @Test
    void aSaveAndALoadFinish() throws Exception {
        Path file = directory.resolve("saved");
        repeatUnderInterrupts(30, () -> {
            assertSealedWith(save(file, SPEC, 0, 100), 0, 100);
            return null;
        });
    }
}
