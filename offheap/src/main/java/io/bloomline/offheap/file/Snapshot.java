package io.bloomline.offheap.file;

import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.memory.Memory;
import java.util.List;

/**
 * A filter as it was read or mapped.
 *
 * @param arrays the one array of a plain or counting filter, or a chain's arrays, newest first
 * @param generations a chain's generations, over those arrays
 */
public record Snapshot(Header header, List<Memory> arrays, List<Generation> generations, long seal) {
    public boolean unsealed() {
        return !FormatDescriptor.isSealed(seal);
    }

    /** The array of a plain or counting filter. */
    public Memory bits() {
        return arrays.get(0);
    }
}
