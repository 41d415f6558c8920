package io.bloomline.hash;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Checks the bounds of a byte key in any form, and hands its raw bytes to a hash. Makes no garbage. Thread-safe. */
public abstract class KeyForms {
    private static final int MAX_TEXT_BYTES = 1 << 30;

    /** Hashes bytes that are known to be in bounds: in an array, or in native memory if the array is null. */
    protected abstract long hashBytes(byte @Nullable [] array, long offset, int length);

    public final long hash(CharSequence key) {
        if (key instanceof String text) {
            byte[] ascii = AsciiStrings.bytesOf(text);
            if (ascii != null) {
                return hash(ascii);
            }
        }
        return hashOtherText(Objects.requireNonNull(key, "key"));
    }

    private long hashOtherText(CharSequence key) {
        int chars = key.length();
        byte[] ascii = key instanceof StringBuilder builder ? AsciiStrings.bytesOf(builder, chars) : null;
        if (ascii != null) {
            return hashBytes(ascii, ARRAY_BASE_OFFSET, chars);
        }
        if (!KeyScratch.holds((long) chars * Utf8.MAX_BYTES_PER_CHAR)) {
            return hashLongText(key, chars);
        }
        try (KeyScratch scratch = KeyScratch.borrow()) {
            long length = Utf8.encode(key, chars, scratch.bytes, ARRAY_BASE_OFFSET);
            return hashBytes(scratch.bytes, ARRAY_BASE_OFFSET, (int) length);
        }
    }

    private long hashLongText(CharSequence key, int chars) {
        requireTextLength(chars);
        long address = UnsafeApi.allocateMemory((long) chars * Utf8.MAX_BYTES_PER_CHAR);
        try {
            return hashBytes(null, address, requireTextLength(Utf8.encode(key, chars, null, address)));
        } finally {
            UnsafeApi.freeMemory(address);
        }
    }

    private static int requireTextLength(long length) {
        if (length >= MAX_TEXT_BYTES) {
            throw new IllegalArgumentException("a text key must be under 1 GiB in UTF-8");
        }
        return (int) length;
    }

    public final long hash(byte[] key) {
        return hashBytes(key, ARRAY_BASE_OFFSET, key.length);
    }

    public final long hash(byte[] key, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, key.length);
        return hashBytes(key, ARRAY_BASE_OFFSET + offset, length);
    }

    public final long hash(ByteBuffer key) {
        int position = key.position();
        int length = key.limit() - position;
        if (!key.isDirect()) {
            return hash(BufferUtil.array(key), BufferUtil.arrayOffset(key) + position, length);
        }
        long hash = hashBytes(null, Buffers.checkedAddress(key, position, length), length);
        Reference.reachabilityFence(key);
        return hash;
    }

    public final long hash(DirectBuffer key, int offset, int length) {
        byte[] array = key.byteArray();
        long hash = hashBytes(array, Buffers.checkedAddress(key, array, offset, length), length);
        Reference.reachabilityFence(key);
        return hash;
    }

    /** Hashes the pair's 16 big-endian bytes. */
    public long hash(long high, long low) {
        try (KeyScratch scratch = KeyScratch.borrow()) {
            UnsafeApi.putLongUnaligned(scratch.bytes, ARRAY_BASE_OFFSET, high, true);
            UnsafeApi.putLongUnaligned(scratch.bytes, ARRAY_BASE_OFFSET + Long.BYTES, low, true);
            return hashBytes(scratch.bytes, ARRAY_BASE_OFFSET, 2 * Long.BYTES);
        }
    }
}
