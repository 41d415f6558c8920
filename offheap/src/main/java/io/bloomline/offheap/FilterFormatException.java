package io.bloomline.offheap;

import java.io.IOException;

/** A file or stream is no filter, is damaged or cut short, or holds another kind or version than can be read. */
public final class FilterFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause. */
    public FilterFormatException(String message) {
        super(message);
    }
}
