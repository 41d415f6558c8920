package io.bloomline.offheap.file;

import java.util.Locale;

/** The kinds of filter that a file can hold. */
public enum FilterKind {
    PLAIN,
    COUNTING,
    GROWING,
    WINDOWED;

    boolean isChain() {
        return this == GROWING || this == WINDOWED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
