package io.bloomline.layout;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a kernel works on. Whoever uses a raw address must keep the region reachable until the last access,
 * with {@link Reference#reachabilityFence} on it or on an owner of it.
 */
public interface Region {
    /** The unit of bulk work: it stays in the L2 cache, and never delays a safepoint for long. */
    int CHUNK_BYTES = 1 << 18;

    /** The {@link #base()} of a region whose chunks do not all follow each other in memory. */
    long SCATTERED = 0;

    long size();

    /** The address of offset 0, or {@link #SCATTERED}. */
    long base();

    /** The address of an offset, unchecked. Addresses are consecutive at least to the end of the offset's chunk. */
    long addressOf(long offset);

    /** The heap array that addresses are offsets into, or null for native memory. It takes no atomic add. */
    default byte @Nullable [] array() {
        return null;
    }

    /**
     * Throws if the bytes have been given back, after which they read as zeros. Call it after the accesses. It also
     * keeps the region reachable until then.
     */
    default void requireUnreleased() {
        Reference.reachabilityFence(this);
    }

    /** Whether every byte is at {@link #base()} plus its offset, in native memory. */
    default boolean isOneNativeRun() {
        return base() != SCATTERED && array() == null;
    }
}
