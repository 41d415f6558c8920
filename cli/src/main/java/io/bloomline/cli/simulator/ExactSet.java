package io.bloomline.cli.simulator;

import java.util.HashSet;
import java.util.Set;
import org.agrona.BitUtil;

/**
 * The keys that were really added, which tell "present" from "false positive", and what it costs to keep them. Sizes
 * are those of a 64-bit HotSpot JVM with compressed pointers and 12-byte object headers.
 */
final class ExactSet {
    private static final int SET_AND_MAP_BYTES = 16 + 48;
    private static final int NODE_AND_STRING_BYTES = 32 + 24;
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final int POINTER_BYTES = 4;
    private static final int OBJECT_ALIGNMENT = 8;
    private static final int MIN_TABLE_SLOTS = 16;
    private static final double LOAD_FACTOR = 0.75;
    private static final char LAST_LATIN_1 = 0xFF;

    private final Set<String> keys = new HashSet<>();
    private long entryBytes;

    boolean add(String key) {
        boolean isNew = keys.add(key);
        if (isNew) {
            int bytesPerChar = key.chars().allMatch(c -> c <= LAST_LATIN_1) ? 1 : 2;
            entryBytes += NODE_AND_STRING_BYTES + arrayBytes(bytesPerChar * key.length());
        }
        return isNew;
    }

    boolean contains(String key) {
        return keys.contains(key);
    }

    int size() {
        return keys.size();
    }

    /** The heap that the {@code HashSet} and its strings take. */
    long sizeInBytes() {
        if (keys.isEmpty()) {
            return SET_AND_MAP_BYTES;
        }
        int slots =
                Math.max(MIN_TABLE_SLOTS, BitUtil.findNextPositivePowerOfTwo((int) Math.ceil(size() / LOAD_FACTOR)));
        return SET_AND_MAP_BYTES + arrayBytes(slots * POINTER_BYTES) + entryBytes;
    }

    private static int arrayBytes(int contentBytes) {
        return BitUtil.align(ARRAY_HEADER_BYTES + contentBytes, OBJECT_ALIGNMENT);
    }
}
