package io.bloomline.cli.input;

import java.util.Arrays;

/** A growing run of bytes, with room past its end to read a whole word at any index. */
final class Chunk {
    byte[] bytes = new byte[Long.BYTES];
    int length;

    void reserve(int more) {
        int needed = length + more + Long.BYTES;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, needed + needed / 4);
        }
    }

    void append(byte[] source, int offset, int count) {
        reserve(count);
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
    }
}
