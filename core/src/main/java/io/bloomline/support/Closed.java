package io.bloomline.support;

/** The error for a call on a closed filter. */
public final class Closed {
    private Closed() {}

    public static IllegalStateException exception() {
        return new IllegalStateException("the filter is closed");
    }
}
