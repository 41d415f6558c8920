package io.bloomline.interop;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** 64-bit FNV-1, which multiplies before it mixes in a byte. The better known FNV-1a does the reverse. */
record DcsoFnv() implements ForeignHash {
    private static final long OFFSET_BASIS = 0xCBF29CE484222325L;
    private static final long PRIME = 0x100000001B3L;

    @Override
    public boolean ofBytes(byte @Nullable [] array, long offset, int length, Sink sink) {
        long hash = OFFSET_BASIS;
        for (int i = 0; i < length; i++) {
            hash = hash * PRIME ^ UnsafeApi.getByte(array, offset + i) & 0xFF;
        }
        return sink.accept(hash, 0);
    }

    @Override
    public boolean ofLong(long key, Sink sink) {
        throw new IllegalArgumentException("a DCSO filter holds text and byte keys");
    }
}
