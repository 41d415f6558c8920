package io.bloomline;

import java.util.Locale;

/** The kinds of filter that a file can hold. */
public enum FilterKind {
    /** A Bloom filter of fixed size. */
    PLAIN,
    /** One that can remove keys. */
    COUNTING,
    /** One that grows with its keys. */
    GROWING,
    /** One that forgets keys after a time. */
    WINDOWED;

    /** The name in lower case, as messages and the command line show it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
