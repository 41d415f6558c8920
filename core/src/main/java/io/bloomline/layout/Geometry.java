package io.bloomline.layout;

import java.nio.ByteBuffer;

/**
 * A layout as a file stores it, in 16 bytes. Each layout says what the numbers mean to it.
 *
 * @param code which layout this is
 * @param steps the cache lines that a key touches
 * @param length the size of the array, in the layout's own unit
 */
public record Geometry(int code, int steps, int bitsPerWord, long length) {
    public static final int BYTES = 16;

    private static final int STEPS_AT = 1;
    private static final int BITS_PER_WORD_AT = 2;
    private static final int LENGTH_AT = 8;

    static Geometry read(ByteBuffer in, int at) {
        return new Geometry(
                Byte.toUnsignedInt(in.get(at)),
                in.get(at + STEPS_AT),
                in.get(at + BITS_PER_WORD_AT),
                in.getLong(at + LENGTH_AT));
    }

    void write(ByteBuffer out, int at) {
        out.put(at, (byte) code)
                .put(at + STEPS_AT, (byte) steps)
                .put(at + BITS_PER_WORD_AT, (byte) bitsPerWord)
                .putLong(at + LENGTH_AT, length);
    }
}
