package io.bloomline.hash;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Finds the UTF-8 bytes of ASCII text without a copy: the JVM already stores such text one byte to a character. */
final class AsciiStrings {
    static final long HIGH_BITS = 0x8080808080808080L;
    private static final long NOT_FOUND = -1;
    private static final byte ONE_BYTE_CODER = 0;
    private static final long STRING_VALUE = findField(String.class, "value", byte[].class);
    private static final long BUILDER_VALUE = findField(StringBuilder.class.getSuperclass(), "value", byte[].class);
    private static final long BUILDER_CODER = findField(StringBuilder.class.getSuperclass(), "coder", byte.class);

    private AsciiStrings() {}

    /** Returns the string's own array, which must not be changed, or null if that array is not its UTF-8 form. */
    static byte @Nullable [] bytesOf(String text) {
        byte[] bytes = latin1Of(text);
        return bytes != null && isAscii(bytes, bytes.length) ? bytes : null;
    }

    /** Returns the string's own array, which must not be changed, or null unless it has one byte to a character. */
    static byte @Nullable [] latin1Of(String text) {
        if (STRING_VALUE == NOT_FOUND) {
            return null;
        }
        byte[] bytes = (byte[]) UnsafeApi.getReference(text, STRING_VALUE);
        return bytes.length == text.length() ? bytes : null;
    }

    /** As {@link #bytesOf(String)}, for the first {@code length} characters. The array may be longer. */
    static byte @Nullable [] bytesOf(StringBuilder text, int length) {
        if (BUILDER_VALUE == NOT_FOUND
                || BUILDER_CODER == NOT_FOUND
                || UnsafeApi.getByte(text, BUILDER_CODER) != ONE_BYTE_CODER) {
            return null;
        }
        byte[] bytes = (byte[]) UnsafeApi.getReference(text, BUILDER_VALUE);
        // A builder that another thread is changing can hold any length, which must not take a read out of bounds.
        return length >= 0 && length <= bytes.length && isAscii(bytes, length) ? bytes : null;
    }

    private static boolean isAscii(byte[] bytes, int length) {
        long seen = 0;
        int last = length - Long.BYTES;
        if (last < 0) {
            for (int i = 0; i < length; i++) {
                seen |= bytes[i];
            }
        } else {
            // Overlapping reads cover 32 bytes with no branch on the length, which varies too much to predict.
            seen = word(bytes, 0)
                    | word(bytes, Math.min(8, last))
                    | word(bytes, Math.min(16, last))
                    | word(bytes, last);
            // Stepping by min keeps the compiler from unrolling the loop, which would add branches on the length.
            for (int at = 24; at < last; at = Math.min(at + 32, last)) {
                int from = Math.min(at, last - 24);
                seen |= word(bytes, from) | word(bytes, from + 8) | word(bytes, from + 16) | word(bytes, from + 24);
            }
        }
        return (seen & HIGH_BITS) == 0;
    }

    static long word(byte[] bytes, int index) {
        return UnsafeApi.getLongUnaligned(bytes, ARRAY_BASE_OFFSET + index);
    }

    private static long findField(Class<?> owner, String name, Class<?> type) {
        try {
            var field = owner.getDeclaredField(name);
            return field.getType() == type ? UnsafeApi.objectFieldOffset(field) : NOT_FOUND;
        } catch (NoSuchFieldException e) {
            return NOT_FOUND;
        }
    }
}
