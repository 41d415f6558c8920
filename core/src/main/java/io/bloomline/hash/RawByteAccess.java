package io.bloomline.hash;

import com.dynatrace.hash4j.hashing.ByteAccess;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Lets hash4j read a byte array, or native memory when the array is null. The caller checks bounds. */
final class RawByteAccess implements ByteAccess<byte @Nullable []> {
    static final RawByteAccess INSTANCE = new RawByteAccess();

    private RawByteAccess() {}

    @Override
    public long getLong(byte @Nullable [] array, long offset) {
        return UnsafeApi.getLongUnaligned(array, offset);
    }

    @Override
    public int getInt(byte @Nullable [] array, long offset) {
        return UnsafeApi.getIntUnaligned(array, offset);
    }

    @Override
    public byte getByte(byte @Nullable [] array, long offset) {
        return UnsafeApi.getByte(array, offset);
    }
}
