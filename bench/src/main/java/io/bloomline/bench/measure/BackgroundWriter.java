package io.bloomline.bench.measure;

import io.bloomline.bench.keys.Ids;

/**
 * A thread that adds new keys without pause. It takes a half-full filter to three quarters, then goes on with a fresh
 * copy, since a saturated filter would see no more writes.
 */
final class BackgroundWriter<F, K> implements AutoCloseable {
    /** Far above the strangers that are probed or added beside this thread. */
    private static final long FIRST_KEY = 1L << 41;

    private final Subject<F, K> subject;
    private final F halfFull;
    private final Thread thread = new Thread(this::write, "writer");
    private volatile F current;
    private volatile boolean closed;
    private volatile boolean stoppedCleanly;

    BackgroundWriter(Subject<F, K> subject) {
        this.subject = subject;
        halfFull = subject.filled(load());
        current = subject.adapter.copy(halfFull, subject.adapter.create(subject.sizing));
        thread.setDaemon(true);
    }

    long load() {
        return subject.sizing.keys() / 2;
    }

    void start() {
        thread.start();
    }

    F current() {
        return current;
    }

    private void write() {
        F spare = subject.adapter.create(subject.sizing);
        long[] ids = new long[Loops.CHUNK];
        long written = 0;
        while (!closed) {
            K keys = subject.keys(Ids.strangers(FIRST_KEY + written, ids));
            Loops.add(subject.calls.add(), current, keys, 0, ids.length);
            written += ids.length;
            if (written % (load() / 2) == 0) {
                F fresh = subject.adapter.copy(halfFull, spare);
                spare = current;
                current = fresh;
            }
        }
        stoppedCleanly = true;
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!stoppedCleanly) {
            throw new IllegalStateException("the writer died, so the calls beside it met no writes");
        }
    }
}
