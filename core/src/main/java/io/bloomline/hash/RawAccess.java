package io.bloomline.hash;

import java.nio.ByteOrder;
import net.openhft.hashing.Access;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Lets zero-allocation-hashing read a byte array, or native memory when the array is null. The library's own accessors go
 * through {@code sun.misc.Unsafe}, which warns on JDK 25. Every key form uses this one class, so the library's calls to
 * it stay monomorphic. The caller checks bounds.
 */
final class RawAccess extends Access<byte @Nullable []> {
    static final RawAccess INSTANCE = new RawAccess();

    private RawAccess() {}

    @Override
    public long getLong(byte @Nullable [] array, long offset) {
        return UnsafeApi.getLongUnaligned(array, offset);
    }

    @Override
    public int getInt(byte @Nullable [] array, long offset) {
        return UnsafeApi.getIntUnaligned(array, offset);
    }

    @Override
    public int getByte(byte @Nullable [] array, long offset) {
        return UnsafeApi.getByte(array, offset);
    }

    @Override
    public ByteOrder byteOrder(byte @Nullable [] array) {
        return ByteOrder.LITTLE_ENDIAN;
    }

    @Override
    protected Access<byte @Nullable []> reverseAccess() {
        throw new UnsupportedOperationException("XXH64 and CityHash64 read little-endian words");
    }
}
