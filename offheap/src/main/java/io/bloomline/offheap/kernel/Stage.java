package io.bloomline.offheap.kernel;

import io.bloomline.hash.KeyHasher;

/** One thread's scratch arrays for a stage of a batch. */
public final class Stage {
    private static final ThreadLocal<Stage> OF_THREAD = ThreadLocal.withInitial(Stage::new);

    private final long[] hashes = new long[Kernel.STAGE_KEYS];
    private final boolean[] answers = new boolean[Kernel.STAGE_KEYS];
    private final long[] merged = new long[Kernel.STAGE_KEYS];

    // The kernel's own: line addresses, and the keys that go on to later slices.
    final long[] lines = new long[Kernel.STAGE_KEYS];
    final long[] laterHashes = new long[Kernel.STAGE_KEYS];
    final int[] laterPlaces = new int[Kernel.STAGE_KEYS];
    final long[] laterLines = new long[Kernel.STAGE_KEYS];

    private Stage() {}

    public static Stage ofThread() {
        return OF_THREAD.get();
    }

    /** Returns the keys' hashes, from index 0. They last until this thread's next stage. */
    public long[] hash(KeyHasher hasher, long[] keys, int offset, int count) {
        if (hasher.mixes()) {
            VectorTrial.chosen().mix(keys, offset, count, hasher.mixOffset(), hashes);
        } else {
            for (int i = 0; i < count; i++) {
                hashes[i] = hasher.hash(keys[offset + i]);
            }
        }
        return hashes;
    }

    /** Room for one stage's answers, where they do not go straight to the caller. */
    public boolean[] answers() {
        return answers;
    }

    /** Room for what several arrays together lack of each key. */
    public long[] merged() {
        return merged;
    }

    /** Writes whether each key has nothing missing into {@code found}, from index {@code at}, and counts the trues. */
    public static int report(long[] missing, int count, boolean[] found, int at) {
        return VectorTrial.chosen().report(missing, count, found, at);
    }
}
