package io.bloomline.offheap.memory;

import io.bloomline.offheap.MemoryLimitException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A cache-line-aligned run of off-heap bytes with 64-bit offsets, held in {@link UnsafeBuffer} segments.
 *
 * <p>The bytes are freed only once this object is unreachable, so no race with a close can touch freed memory. The
 * price is one rule: <b>whoever uses a raw address must fence this object, or an owner of it, with {@link
 * Reference#reachabilityFence} after the last access.</b>
 */
public final class Memory {
    /** The unit of bulk work: it stays in the L2 cache, divides a segment, and never delays a safepoint for long. */
    public static final int CHUNK_BYTES = 1 << 18;

    /** The {@link #base()} of a mapping of several segments, which lie anywhere. */
    public static final long SCATTERED = 0;

    /** The largest power of two that an {@link UnsafeBuffer} can span. */
    private static final int SEGMENT_SHIFT = 30;

    private static final int SEGMENT_BYTES = 1 << SEGMENT_SHIFT;
    private static final Cleaner CLEANER = Cleaner.create();

    private final UnsafeBuffer[] segments;
    private final long[] segmentAddresses;
    private final long base;
    private final long size;
    private final Release release;
    private final Cleaner.Cleanable cleanable;

    private Memory(UnsafeBuffer[] segments, long size, long allocation) {
        this.segments = segments;
        this.size = size;
        segmentAddresses = new long[segments.length];
        for (int i = 0; i < segments.length; i++) {
            segmentAddresses[i] = segments[i].addressOffset();
        }
        base = allocation != 0 || segments.length == 1 ? segmentAddresses[0] : SCATTERED;
        release = new Release(allocation);
        cleanable = CLEANER.register(this, release);
    }

    /** Returns zeroed memory with every page in place. May ask for a collection, so adds and lookups never call it. */
    public static Memory allocateZeroed(long size) {
        Memory memory = allocate(size);
        try {
            for (long offset = 0; offset < size; offset += SEGMENT_BYTES) {
                if (offset > 0) {
                    // Others may have taken memory since the last check.
                    Machine.require(size - offset);
                }
                memory.zero(offset, Math.min(SEGMENT_BYTES, size - offset));
            }
            return memory;
        } catch (MemoryLimitException e) {
            memory.freeUnshared();
            throw e;
        }
    }

    /** Returns memory with arbitrary contents. May ask for a collection, so adds and lookups never call it. */
    public static Memory allocate(long size) {
        Reclaimer.makeRoomFor(size);
        return reserve(size);
    }

    /** Returns memory with arbitrary contents, and never asks for a collection. */
    public static Memory allocateWithoutCollecting(long size) {
        Machine.require(size);
        return reserve(size);
    }

    /** Takes address space alone, with no check of the machine. A page is committed when it is first written. */
    public static Memory reserve(long size) {
        int alignment = size >= HugePages.WORTHWHILE_BYTES ? HugePages.PAGE_BYTES : BitUtil.CACHE_LINE_LENGTH;
        long allocation;
        try {
            allocation = UnsafeApi.allocateMemory(size + alignment);
        } catch (OutOfMemoryError e) {
            throw new MemoryLimitException("the operating system refused " + Machine.describe(size) + " for a filter");
        }
        long start = BitUtil.align(allocation, (long) alignment);
        HugePages.request(start, size);
        UnsafeBuffer[] segments = new UnsafeBuffer[segmentCount(size)];
        for (int i = 0; i < segments.length; i++) {
            segments[i] = new UnsafeBuffer(start + ((long) i << SEGMENT_SHIFT), segmentLength(size, i));
        }
        return new Memory(segments, size, allocation);
    }

    /** Maps a range of a file. The position must be a multiple of the alignment that the caller needs. */
    public static Memory map(FileChannel channel, FileChannel.MapMode mode, long position, long size)
            throws IOException {
        UnsafeBuffer[] segments = new UnsafeBuffer[segmentCount(size)];
        for (int i = 0; i < segments.length; i++) {
            segments[i] =
                    new UnsafeBuffer(channel.map(mode, position + ((long) i << SEGMENT_SHIFT), segmentLength(size, i)));
        }
        return new Memory(segments, size, 0);
    }

    private static int segmentCount(long size) {
        return (int) ((size + SEGMENT_BYTES - 1) >>> SEGMENT_SHIFT);
    }

    private static int segmentLength(long size, int index) {
        return (int) Math.min(SEGMENT_BYTES, size - ((long) index << SEGMENT_SHIFT));
    }

    public long size() {
        return size;
    }

    /** The raw address of offset 0, or {@link #SCATTERED}. */
    public long base() {
        return base;
    }

    /** The raw address of an offset, unchecked. Addresses are consecutive at least to the end of the offset's chunk. */
    public long addressOf(long offset) {
        if (base != SCATTERED) {
            return base + offset;
        }
        return segmentAddresses[(int) (offset >>> SEGMENT_SHIFT)] + (offset & (SEGMENT_BYTES - 1));
    }

    /** The length of the chunk that starts at {@code offset}, in a run of bytes that stops at {@code end}. */
    public static int chunkLength(long offset, long end) {
        return (int) Math.min(CHUNK_BYTES - offset % CHUNK_BYTES, end - offset);
    }

    /** Copies at most one chunk out. */
    public void read(long offset, byte[] target, int length) {
        segmentOf(offset).getBytes(indexOf(offset), target, 0, length);
        Reference.reachabilityFence(this);
    }

    /** Copies at most one chunk in. */
    public void write(long offset, byte[] source, int length) {
        segmentOf(offset).putBytes(indexOf(offset), source, 0, length);
        Reference.reachabilityFence(this);
    }

    public void zero(long offset, long length) {
        for (long at = offset, end = offset + length; at < end; at += chunkLength(at, end)) {
            UnsafeApi.setMemory(addressOf(at), chunkLength(at, end), (byte) 0);
        }
        Reference.reachabilityFence(this);
    }

    /** Returns a private copy of the first {@code length} bytes. */
    public Memory copy(long length) {
        Memory copy = allocate(length);
        for (long at = 0; at < length; at += CHUNK_BYTES) {
            UnsafeApi.copyMemory(addressOf(at), copy.addressOf(at), chunkLength(at, length));
        }
        Reference.reachabilityFence(this);
        return copy;
    }

    /** The CRC32C of mapped memory. */
    public int checksumMapped() {
        CRC32C crc = new CRC32C();
        for (long at = 0; at < size; at += CHUNK_BYTES) {
            crc.update(segmentOf(at).byteBuffer().slice(indexOf(at), chunkLength(at, size)));
        }
        return (int) crc.getValue();
    }

    /** Writes mapped memory to its device. */
    public void forceMapped() {
        for (UnsafeBuffer segment : segments) {
            ((MappedByteBuffer) segment.byteBuffer()).force();
        }
    }

    /** Notes that the owner has let go, so that a later allocation knows what a collection would free. */
    public void abandon() {
        if (release.abandonedBytes.compareAndSet(0, size)) {
            Reclaimer.abandoned(size);
        }
        Reference.reachabilityFence(this);
    }

    /** Frees private memory at once. Only for memory that no other thread has ever seen. */
    public void freeUnshared() {
        cleanable.clean();
    }

    private UnsafeBuffer segmentOf(long offset) {
        return segments[(int) (offset >>> SEGMENT_SHIFT)];
    }

    private static int indexOf(long offset) {
        return (int) offset & (SEGMENT_BYTES - 1);
    }

    /** A mapping has no allocation: the JDK unmaps it when its buffer is collected. */
    private record Release(long allocation, AtomicLong abandonedBytes) implements Runnable {
        Release(long allocation) {
            this(allocation, new AtomicLong());
        }

        @Override
        public void run() {
            if (allocation != 0) {
                UnsafeApi.freeMemory(allocation);
            }
            Reclaimer.freed(abandonedBytes.get());
        }
    }
}
