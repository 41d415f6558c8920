package io.bloomline.cli;

import io.bloomline.MembershipFilter;
import io.bloomline.cli.input.Block;
import io.bloomline.cli.input.BlockTask;
import io.bloomline.cli.input.Inputs;
import io.bloomline.cli.input.KeyRun;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.agrona.collections.LongHashSet;

/**
 * Deduplication that a later run carries on from. A block's keys are recorded only after its lines have been written,
 * so the filter is fit to save at any moment: at worst, the next run prints some lines again.
 */
final class DedupState implements BlockTask, Closeable {
    /** How long a signal waits for a block that is being written. Its reader may never take it. */
    private static final long GRACE_SECONDS = 2;

    private final Path file;
    private final UpdateLock lock;
    private final MembershipFilter seen;
    private final Output output;
    private final Console console;
    private final LongHashSet inBlock = new LongHashSet();
    private final Thread onSignal = new Thread(this::saveOnSignal, "bloomline-state");

    /** Held from a block's lookups to its adds. A signal takes it for good, so nothing is printed after the save. */
    private final Semaphore turn = new Semaphore(1, true);

    private boolean saved;

    private DedupState(Path file, UpdateLock lock, MembershipFilter seen, Output output, Console console) {
        this.file = file;
        this.lock = lock;
        this.seen = seen;
        this.output = output;
        this.console = console;
    }

    static DedupState open(Path file, Loader loader, Output output, Console console) throws IOException {
        UpdateLock lock = UpdateLock.take(file);
        try {
            return new DedupState(file, lock, loader.load(file), output, console);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Saves however it ends. A failure to save is thrown ahead of any other, which a closed pipe would keep quiet. */
    void dedup(Inputs inputs) throws IOException {
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            inputs.read(seen.spec(), true, this);
        } finally {
            saveOnce();
        }
    }

    @Override
    public boolean finish(Block block) throws IOException {
        turn.acquireUninterruptibly();
        try {
            KeyRun keys = block.keys();
            keys.lookUpIn(seen);
            boolean[] isRepeat = keys.answers();
            inBlock.clear();
            for (int i = 0; i < keys.size(); i++) {
                isRepeat[i] = isRepeat[i] || !inBlock.add(keys.hash(i));
            }
            output.writeRecords(block, false);
            keys.addTo(seen);
            return true;
        } finally {
            turn.release();
        }
    }

    private void saveOnSignal() {
        try {
            turn.tryAcquire(GRACE_SECONDS, TimeUnit.SECONDS);
            saveOnce();
            console.endProgress();
        } catch (IOException | InterruptedException e) {
            console.say(Bloomline.describe(e));
        }
    }

    private synchronized void saveOnce() throws IOException {
        if (!saved) {
            saved = true;
            try (lock) {
                FilterFiles.save(seen, file, console);
            }
        }
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException shuttingDown) {
            // A signal came too, and its hook finds the state saved.
        }
        seen.close();
    }

    interface Loader {
        MembershipFilter load(Path file) throws IOException;
    }
}
