package io.bloomline.offheap.memory;

import io.bloomline.hash.Buffers;
import io.bloomline.layout.Region;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * A range of a caller's buffer, at any alignment. It stays on the same bytes if the buffer is later pointed elsewhere.
 *
 * @param directBuffer the JDK's buffer that owns the bytes, if there is one and they are off the heap
 * @param source held because it may free a raw address once it is unreachable
 */
public record BufferRegion(
        byte @Nullable [] array,
        long base,
        long size,
        @Nullable ByteBuffer directBuffer,
        DirectBuffer source) implements Region {

    private static final long NOT_FOUND = -1;
    private static final long SEGMENT_FIELD = findSegmentField();

    public static BufferRegion of(DirectBuffer buffer, long offset, long size) {
        byte[] array = buffer.byteArray();
        long base = Buffers.checkedAddress(buffer, array, offset, size);
        return new BufferRegion(array, base, size, array == null ? buffer.byteBuffer() : null, buffer);
    }

    /** Whether the bytes may belong to an arena, which could be closed under this region. Then a raw read would crash. */
    public boolean isInArena() {
        return directBuffer != null
                && (SEGMENT_FIELD == NOT_FOUND || UnsafeApi.getReference(directBuffer, SEGMENT_FIELD) != null);
    }

    /** The JDK sets this field in a view of a memory segment. Java 17 has no public way to ask. */
    private static long findSegmentField() {
        try {
            return UnsafeApi.objectFieldOffset(Buffer.class.getDeclaredField("segment"));
        } catch (NoSuchFieldException e) {
            return NOT_FOUND;
        }
    }

    @Override
    public long addressOf(long offset) {
        return base + offset;
    }
}
