package io.bloomline.offheap.format;

import io.bloomline.layout.MaskLayout;
import io.bloomline.support.Limits;

/** What precedes each bit array in the body of a growing or windowed filter. */
public record GenerationRecord(MaskLayout layout, long capacity, long openedAt, long lastAdd) {
    /** The time of a window that has had no add. It lies before any clock reading, and differences do not overflow. */
    public static final long NEVER = -(1L << 62);

    public GenerationRecord {
        Limits.requireRange("its capacity", capacity, 1, Limits.MAX_KEYS);
        Limits.requireRange("its opening time", openedAt, NEVER, -NEVER - 1);
        Limits.requireRange("its latest add", lastAdd, openedAt, -NEVER - 1);
    }
}
