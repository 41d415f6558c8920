package io.bloomline.offheap.memory;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import io.bloomline.layout.Region;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.BufferUtil;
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

    /** The caller has checked the range against the buffer's capacity. */
    public static BufferRegion of(DirectBuffer buffer, long offset, long size) {
        byte[] array = buffer.byteArray();
        ByteBuffer direct = array == null ? buffer.byteBuffer() : null;
        long base = buffer.addressOffset() + offset;
        // That capacity can be false, since Agrona's checks can be switched off.
        if (array != null) {
            Objects.checkFromIndexSize(base - ARRAY_BASE_OFFSET, size, array.length);
        } else if (direct != null) {
            Objects.checkFromIndexSize(base - BufferUtil.address(direct), size, direct.capacity());
        }
        requireAlive(direct);
        return new BufferRegion(array, base, size, direct, buffer);
    }

    /** Throws {@link IllegalStateException} if the buffer belongs to an arena that has been closed. */
    public static void requireAlive(@Nullable ByteBuffer direct) {
        if (direct != null && direct.limit() > 0) {
            direct.get(0);
        }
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
