package io.bloomline.hash;

import io.bloomline.support.Pool;

/** Room for one key that has to be rewritten before it is hashed. */
final class KeyScratch extends Pool.Item<KeyScratch> {
    /** A longer key gets native memory for its one call, so that the pool never keeps what a huge key needed. */
    private static final int POOLED_BYTES = 4096;

    private static final Pool<KeyScratch> POOL = new Pool<>(KeyScratch::new);

    final byte[] bytes = new byte[POOLED_BYTES];

    static boolean holds(long size) {
        return size <= POOLED_BYTES;
    }

    static KeyScratch borrow() {
        return POOL.borrow();
    }
}
