package io.bloomline.stress.twin;

import io.bloomline.stress.contract.Target;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A single-writer filter of one word. It is right apart from its one flaw. */
public final class BrokenWriter implements Target {
    public enum Flaw {
        /** A thread that saw no writer takes the role with a plain store. */
        TAKES_ROLE_UNGUARDED,
        /** The role is given up before the last store, as a processor may reorder them without a release. */
        HANDS_OVER_EARLY
    }

    private final Flaw flaw;
    private final AtomicReference<@Nullable Thread> writer = new AtomicReference<>();
    private volatile long word;

    public BrokenWriter(Flaw flaw) {
        this.flaw = flaw;
    }

    @Override
    public boolean add(long key) {
        takeRole();
        long seen = word;
        if (flaw == Flaw.HANDS_OVER_EARLY) {
            releaseWriter();
        }
        Stall.perhaps();
        word = seen | 1L << key;
        return (seen & 1L << key) == 0;
    }

    private void takeRole() {
        if (flaw == Flaw.TAKES_ROLE_UNGUARDED && writer.get() == null) {
            Stall.perhaps();
            writer.set(Thread.currentThread());
        } else if (!writer.compareAndSet(null, Thread.currentThread())) {
            throw new IllegalStateException("another thread is the writer");
        }
    }

    @Override
    public void releaseWriter() {
        writer.compareAndSet(Thread.currentThread(), null);
    }

    @Override
    public boolean mightContain(long key) {
        return (word & 1L << key) != 0;
    }
}
