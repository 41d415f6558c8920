package io.bloomline.cli.input;

import java.io.IOException;

/** A line that cannot be read. Blocks are parsed out of order, so its number counts from the start of its block. */
final class BadLine extends IOException {
    private static final long serialVersionUID = 1L;

    final long line;

    BadLine(long line, String problem) {
        super(problem);
        this.line = line;
    }

    BadLine after(long earlierLines) {
        return new BadLine(earlierLines + line, String.valueOf(getMessage()));
    }
}
