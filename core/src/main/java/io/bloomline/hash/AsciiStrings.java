package io.bloomline.hash;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Finds the UTF-8 bytes of an ASCII string without a copy: the JVM already stores it one byte to a character. */
final class AsciiStrings {
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long NOT_FOUND = -1;
    private static final long VALUE_OFFSET = findValueField();

    private AsciiStrings() {}

    /** Returns the string's own array, which must not be changed, or null if that array is not its UTF-8 form. */
    static byte @Nullable [] bytesOf(String text) {
        if (VALUE_OFFSET == NOT_FOUND) {
            return null;
        }
        byte[] bytes = (byte[]) UnsafeApi.getReference(text, VALUE_OFFSET);
        return bytes.length == text.length() && isAscii(bytes) ? bytes : null;
    }

    private static boolean isAscii(byte[] bytes) {
        long seen = 0;
        int last = bytes.length - Long.BYTES;
        if (last < 0) {
            for (byte next : bytes) {
                seen |= next;
            }
        } else {
            // Overlapping reads cover 32 bytes with no branch on the length, which varies too much to predict.
            seen = word(bytes, 0)
                    | word(bytes, Math.min(8, last))
                    | word(bytes, Math.min(16, last))
                    | word(bytes, last);
            for (int at = 24; at < last; at += Long.BYTES) {
                seen |= word(bytes, at);
            }
        }
        return (seen & HIGH_BITS) == 0;
    }

    private static long word(byte[] bytes, int index) {
        return UnsafeApi.getLongUnaligned(bytes, ARRAY_BASE_OFFSET + index);
    }

    private static long findValueField() {
        try {
            var field = String.class.getDeclaredField("value");
            return field.getType() == byte[].class ? UnsafeApi.objectFieldOffset(field) : NOT_FOUND;
        } catch (NoSuchFieldException e) {
            return NOT_FOUND;
        }
    }
}
