package io.bloomline.spark.internal;

import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.kernel.Probe;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.LineLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Cuts a filter's bit array into shards, each of which one task can build in a byte array.
 *
 * <p>A key makes one <i>touch</i> for each line that it needs or, in the classic layout, each bit. A touch is a long
 * that its shard can apply knowing nothing else: in its upper half the bit position within the shard, and in its lower
 * half the part of the hash that picks a line's words and masks. A shard has one owner, so nothing here is atomic.
 */
final class Shards {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int STAGE_BYTES = Kernel.STAGE_KEYS * Long.BYTES;

    private final long sizeInBytes;
    private final int shardBytes;
    private final int shardBitsShift;
    private final long bits;

    // Zero in the classic layout.
    private final long linesPerSlice;
    private final long patterns;

    /** Keeps the compiler from dropping loads whose result nobody needs. */
    private int sink;

    /** @param shardBytes a power of two, from one line to 2^28 */
    Shards(Layout layout, int shardBytes) {
        this.shardBytes = shardBytes;
        sizeInBytes = layout.sizeInBytes();
        shardBitsShift = Long.numberOfTrailingZeros((long) shardBytes * Byte.SIZE);
        bits = layout.bits();
        linesPerSlice = layout instanceof LineLayout lines ? lines.linesPerSlice() : 0;
        patterns = layout instanceof LineLayout lines ? Probe.patternsFor(lines) : 0;
    }

    int count() {
        return (int) ((sizeInBytes + shardBytes - 1) / shardBytes);
    }

    /** The last shard can be shorter than the rest. */
    int lengthOf(int shard) {
        return (int) Math.min(shardBytes, sizeInBytes - (long) shard * shardBytes);
    }

    /** The bit position, in the whole array, of a key's touch with this number and this hash. */
    long positionOf(int number, long hash) {
        if (linesPerSlice == 0) {
            return Long.remainderUnsigned(hash, bits);
        }
        return number * linesPerSlice * Layout.LINE_BITS + Probe.lineOffset(hash, linesPerSlice) * Byte.SIZE;
    }

    int shardOf(long position) {
        return (int) (position >>> shardBitsShift);
    }

    void putTouch(byte[] touches, int at, long position, long hash) {
        long withinShard = position & ((1L << shardBitsShift) - 1);
        WORDS.set(touches, at, withinShard << Integer.SIZE | Integer.toUnsignedLong((int) hash));
    }

    /** Sets the bits of the touches in the first {@code length} bytes. */
    void apply(byte[] touches, int length, byte[] shard) {
        for (int from = 0; from < length; from += STAGE_BYTES) {
            int to = Math.min(length, from + STAGE_BYTES);
            sink += load(touches, from, to, shard);
            set(touches, from, to, shard);
        }
    }

    /** Overlaps a stage's cache misses. An array on the heap is not aligned, so both ends of each line are read. */
    private static int load(byte[] touches, int from, int to, byte[] shard) {
        int sum = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            int offset = offsetOf((long) WORDS.get(touches, at));
            sum += shard[offset] + shard[offset | (Layout.LINE_BYTES - 1)];
        }
        return sum;
    }

    private static int offsetOf(long touch) {
        return (int) (touch >>> Integer.SIZE) >>> 3;
    }

    private void set(byte[] touches, int from, int to, byte[] shard) {
        for (int at = from; at < to; at += Long.BYTES) {
            long touch = (long) WORDS.get(touches, at);
            int offset = offsetOf(touch);
            if (linesPerSlice == 0) {
                shard[offset] |= (byte) (1 << (touch >>> Integer.SIZE & 7));
            } else {
                or(shard, offset + (int) Probe.firstWord(touch), Probe.firstMask(touch, patterns));
                or(shard, offset + (int) Probe.secondWord(touch), Probe.secondMask(touch, patterns));
            }
        }
    }

    static void unite(byte[] source, byte[] shard) {
        for (int at = 0; at < source.length; at += Long.BYTES) {
            or(shard, at, (long) WORDS.get(source, at));
        }
    }

    private static void or(byte[] shard, int at, long mask) {
        WORDS.set(shard, at, (long) WORDS.get(shard, at) | mask);
    }
}
