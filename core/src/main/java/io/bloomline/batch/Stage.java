package io.bloomline.batch;

import io.bloomline.support.Pool;

/** The scratch arrays of one batch call, which works through its keys a stage at a time. Closing gives them back. */
public final class Stage extends Pool.Item<Stage> {
    /** Keys in one stage: enough to overlap every miss, and few enough that their lines stay in the L1 cache. */
    public static final int KEYS = 256;

    private static final Pool<Stage> POOL = new Pool<>(Stage::new);

    /** The hashes of long keys. */
    public final long[] hashes = new long[KEYS];

    /** Answers that the caller did not ask for. */
    public final boolean[] answers = new boolean[KEYS];

    /** What several arrays together lack of each key. */
    public final long[] merged = new long[KEYS];

    // A kernel's own: where the keys fall, and the keys that go on to later slices.
    public final long[] addresses = new long[KEYS];
    public final long[] laterHashes = new long[KEYS];
    public final int[] laterPlaces = new int[KEYS];
    public final long[] laterAddresses = new long[KEYS];

    private Stage() {}

    public static Stage borrow() {
        return POOL.borrow();
    }

    /** The arithmetic that is fastest on this JVM. */
    public static StageMath math() {
        return VectorTrial.chosen();
    }
}
