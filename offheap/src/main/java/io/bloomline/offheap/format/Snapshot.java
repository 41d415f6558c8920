package io.bloomline.offheap.format;

import io.bloomline.offheap.memory.Memory;
import java.util.List;

/**
 * A filter as it was read.
 *
 * @param arrays a plain filter's array; a counting filter's, then its records if any; or a chain's, newest first
 * @param generations a chain's records, one for each array
 */
public record Snapshot(Header header, List<Memory> arrays, List<GenerationRecord> generations, long seal) {
    public boolean unsealed() {
        return !Seals.isSealed(seal);
    }

    /** The array of a plain or counting filter. */
    public Memory bits() {
        return arrays.get(0);
    }
}
