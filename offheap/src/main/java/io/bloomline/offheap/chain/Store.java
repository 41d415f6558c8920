package io.bloomline.offheap.chain;

import io.bloomline.layout.MaskKernel;
import io.bloomline.offheap.memory.Memory;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * A bit array that one generation after another lives in. Nobody clears it whole. Each 4 KiB block carries the epoch
 * that last cleared it: to a later epoch the block reads as empty, and the first add to need it clears it.
 */
final class Store {
    static final int BLOCK_SHIFT = 12;
    private static final int BLOCK_BYTES = 1 << BLOCK_SHIFT;

    /** Epochs are even. A block that is being cleared for an epoch carries the odd number below it. */
    private static final long EPOCH_STEP = 2;

    final GenerationPlan plan;
    final MaskKernel kernel;
    private final Memory blockEpochs;

    /** Guarded by the chain's lock. Epoch 0 owns what the memory held to begin with. */
    private long lastEpoch;

    Store(GenerationPlan plan, Memory bits) {
        this.plan = plan;
        kernel = plan.layout().kernel(bits);
        blockEpochs = Memory.allocateWithoutCollecting(blocks() * Long.BYTES);
        blockEpochs.zero(0, blockEpochs.size());
    }

    long blocks() {
        return (plan.sizeInBytes() + BLOCK_BYTES - 1) >>> BLOCK_SHIFT;
    }

    long nextEpoch() {
        lastEpoch += EPOCH_STEP;
        return lastEpoch;
    }

    /** The volatile read pairs with the release in {@link #clear}; without it a reader could see the old bits. */
    boolean isCleared(long block, long epoch) {
        long cleared = UnsafeApi.getLongVolatile(null, blockEpochs.addressOf(block * Long.BYTES));
        Reference.reachabilityFence(this);
        return cleared >= epoch;
    }

    /**
     * Returns once the block is cleared for this epoch or a later one, and says whether this call cleared it. Waits if
     * another thread is clearing it: a second clearer, stalled, could wipe keys that were added in the meantime.
     */
    boolean clear(long block, long epoch) {
        long address = blockEpochs.addressOf(block * Long.BYTES);
        try {
            long cleared;
            while ((cleared = UnsafeApi.getLongVolatile(null, address)) < epoch) {
                if (cleared % EPOCH_STEP != 0) {
                    Thread.yield();
                } else if (UnsafeApi.compareAndSetLong(null, address, cleared, epoch - 1)) {
                    long offset = block << BLOCK_SHIFT;
                    ((Memory) kernel.region()).zero(offset, Math.min(BLOCK_BYTES, plan.sizeInBytes() - offset));
                    UnsafeApi.putLongRelease(null, address, epoch);
                    return true;
                }
            }
            return false;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    void abandon() {
        ((Memory) kernel.region()).abandon();
        blockEpochs.abandon();
    }
}
