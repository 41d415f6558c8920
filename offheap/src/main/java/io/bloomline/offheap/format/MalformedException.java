package io.bloomline.offheap.format;

import java.io.IOException;

/** Says what is wrong with a file's bytes. Users get it as a {@code FilterFormatException} that also names the file. */
public final class MalformedException extends IOException {
    private static final long serialVersionUID = 1L;

    public MalformedException(String problem) {
        super(problem);
    }
}
