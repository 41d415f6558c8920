package io.bloomline.offheap.kernel;

import io.bloomline.hash.KeyHasher;

/** One thread's scratch arrays for a stage of a batch. */
public final class Stage {
    private static final ThreadLocal<Stage> OF_THREAD = ThreadLocal.withInitial(Stage::new);

    private final long[] hashes = new long[Kernel.STAGE_KEYS];
    private final boolean[] answers = new boolean[Kernel.STAGE_KEYS];

    private Stage() {}

    public static Stage ofThread() {
        return OF_THREAD.get();
    }

    /** Returns the keys' hashes, from index 0. They last until this thread's next stage. */
    public long[] hash(KeyHasher hasher, long[] keys, int offset, int count) {
        hasher.hashAll(keys, offset, count, hashes);
        return hashes;
    }

    /** Room for one stage's answers, where they do not go straight to the caller. */
    public boolean[] answers() {
        return answers;
    }
}
