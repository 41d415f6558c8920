package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Child JVMs add keys 0, 1, 2 and so on, and are killed. A key's time follows from the key, so the count of finished
 * adds, which a child publishes in shared memory, is an exact model. A rotation comes every few adds and takes most of a
 * child's time, so most kills fall in one. The rate is so low that it rules out false positives.
 */
@EnabledOnOs({OS.LINUX, OS.MAC})
class WindowCrashTest {
    private static final int WINDOW = 40;

    /** Its arrays are large enough to be prepared in the background. */
    private static final FilterSpec SPEC = FilterSpec.ofLongs(10_000, 1e-12);

    /** Now and then time stands still for a burst, which makes the file grow. */
    private static final long CYCLE_KEYS = 60_000;

    private static final long BURST_KEYS = 40_000;

    private final AtomicLong clock = new AtomicLong();

    private static long timeOf(long key) {
        long evenKeys = CYCLE_KEYS - BURST_KEYS;
        return key / CYCLE_KEYS * evenKeys + Math.min(key % CYCLE_KEYS, evenKeys);
    }

    private static WindowedBloomFilter.Builder builder(AtomicLong clock) {
        return WindowedBloomFilter.builder(SPEC, Duration.ofMillis(WINDOW)).clock(clock::get);
    }

    private static UnsafeBuffer mapCount(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(
                file.resolveSibling("count"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            return new UnsafeBuffer(channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES));
        }
    }

    @Test
    void aReaderAndAStandbyFindEveryLiveKeyOfWritersThatAreKilled(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("window.bloom");
        UnsafeBuffer count = mapCount(file);
        Random random = new Random(56);
        builder(clock).openOrCreate(file).close();
        try (MembershipQuery reader = WindowedBloomFilter.openReadOnly(file, clock::get)) {
            for (int round = 0; round < Integer.getInteger("bloomline.kills", 6); round++) {
                long before = count.getLongVolatile(0);
                Process child = ChildJvm.start(Writer.class, List.of("-XX:TieredStopAtLevel=1"), file.toString());
                FutureTask<WindowedBloomFilter> standby =
                        new FutureTask<>(() -> builder(clock).openOrCreate(file, Duration.ofMinutes(10)));
                try {
                    follow(reader, count, child, before + 1);
                    new Thread(standby).start();
                    follow(reader, count, child, before + 1 + random.nextInt(20_000));
                    assertThat(standby.isDone()).isFalse();
                } finally {
                    child.destroyForcibly().waitFor();
                }
                try (WindowedBloomFilter successor = standby.get()) {
                    assertThat(successor.openedUnsealed()).isTrue();
                    assertHoldsExactly(successor, count.getLongVolatile(0));
                    assertHoldsExactly(reader, count.getLongVolatile(0));
                }
            }
        }
    }

    /** Looks up the newest key and older ones while the child runs. A miss is right only if the key has expired. */
    private void follow(MembershipQuery reader, UnsafeBuffer count, Process child, long until) throws Exception {
        for (long done = 0, step = 0; done < until; step++) {
            done = count.getLongVolatile(0);
            long key = done - 1 - step % 2 * (step / 2 % WINDOW);
            clock.set(timeOf(done));
            if (key >= 0 && !reader.mightContain(key)) {
                assertThat(timeOf(count.getLongVolatile(0)) - timeOf(key)).isGreaterThan(WINDOW);
            }
            if (!child.isAlive()) {
                throw new AssertionError(ChildJvm.outputOf(child));
            }
        }
    }

    /** The add of key {@code done} may have begun. */
    private void assertHoldsExactly(MembershipQuery window, long done) {
        long now = timeOf(done);
        clock.set(now);
        for (long key = Math.max(0, done - CYCLE_KEYS); key < done; key++) {
            long age = now - timeOf(key);
            if (age <= WINDOW || age >= WINDOW * 5 / 4) {
                assertThat(window.mightContain(key)).as("at age %d", age).isEqualTo(age <= WINDOW);
            }
        }
    }

    /** Goes on from the shared count until it is killed. */
    public static final class Writer {
        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            UnsafeBuffer count = mapCount(file);
            AtomicLong clock = new AtomicLong();
            WindowedBloomFilter window = builder(clock).openOrCreate(file);
            for (long key = count.getLongVolatile(0); ; key++) {
                clock.set(timeOf(key));
                window.add(key);
                count.putLongVolatile(0, key + 1);
            }
        }
    }
}
