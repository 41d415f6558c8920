package io.bloomline.hash;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import java.util.Arrays;
import org.agrona.UnsafeApi;

/**
 * One thread's scratch bytes, for keys that do not arrive as bytes. It encodes UTF-8 itself because the JDK's encoders
 * allocate on each call.
 */
final class KeyBytes {
    private static final ThreadLocal<KeyBytes> OF_THREAD = ThreadLocal.withInitial(KeyBytes::new);
    private static final int MAX_BYTES_PER_CODE_POINT = 4;
    private static final int MAX_TEXT_BYTES = 1 << 30;

    private byte[] bytes = new byte[256];

    static KeyBytes ofThread() {
        return OF_THREAD.get();
    }

    /** The array that the last put filled from index 0. */
    byte[] array() {
        return bytes;
    }

    /** Returns the length written. */
    int putPair(long high, long low) {
        UnsafeApi.putLongUnaligned(bytes, ARRAY_BASE_OFFSET, high, true);
        UnsafeApi.putLongUnaligned(bytes, ARRAY_BASE_OFFSET + Long.BYTES, low, true);
        return 2 * Long.BYTES;
    }

    /** Writes what {@code text.toString().getBytes(UTF_8)} would return, and returns its length. */
    int putText(CharSequence text) {
        int chars = text.length();
        int index = 0;
        byte[] out = bytes;
        for (int limit = Math.min(chars, out.length); index < limit; index++) {
            char next = text.charAt(index);
            if (next >= 0x80) {
                break;
            }
            out[index] = (byte) next;
        }
        int length = index;
        while (index < chars) {
            int codePoint = Character.codePointAt(text, index);
            index += Character.charCount(codePoint);
            length = putCodePoint(codePoint, length);
        }
        return length;
    }

    private int putCodePoint(int codePoint, int at) {
        if (at > bytes.length - MAX_BYTES_PER_CODE_POINT) {
            grow();
        }
        byte[] out = bytes;
        if (codePoint < 0x80) {
            out[at] = (byte) codePoint;
            return at + 1;
        }
        if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
            out[at] = '?';
            return at + 1;
        }
        int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out[at] = (byte) (0xFF80 >> trailing | codePoint >> 6 * trailing);
        for (int i = 1; i <= trailing; i++) {
            out[at + i] = (byte) (0x80 | codePoint >> 6 * (trailing - i) & 0x3F);
        }
        return at + trailing + 1;
    }

    private void grow() {
        if (bytes.length >= MAX_TEXT_BYTES) {
            throw new IllegalArgumentException("a text key must be under 1 GiB in UTF-8");
        }
        bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
}
