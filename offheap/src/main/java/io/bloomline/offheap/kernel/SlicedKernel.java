package io.bloomline.offheap.kernel;

import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.SlicedLayout;
import java.lang.ref.Reference;

/** What kernels share that give a key one line in each slice, whether of bits or of counters. */
abstract class SlicedKernel extends Kernel {
    final int slices;
    final long linesPerSlice;
    final long sliceBytes;

    SlicedKernel(SlicedLayout layout, Memory memory) {
        super(layout, memory);
        slices = layout.slices();
        linesPerSlice = layout.linesPerSlice();
        sliceBytes = linesPerSlice * Layout.LINE_BYTES;
    }

    /** The byte offset of the line that a slice's hash picks. */
    public final long lineOffset(int slice, long hash) {
        return slice * sliceBytes + Probe.lineOffset(hash, linesPerSlice);
    }

    final long lineAddress(int slice, long hash) {
        return memory.addressOf(lineOffset(slice, hash));
    }

    /** The bytes at the start of each slice that a census reads. */
    public final long sampledBytes(long maxLines) {
        return Math.min(linesPerSlice, maxLines / slices) * Layout.LINE_BYTES;
    }

    /** The rate comes from each line's own fill rather than from a model, so it holds for any history. */
    @Override
    public final Census census(long maxLines) {
        long sampled = sampledBytes(maxLines);
        long inUse = 0;
        double rate = 1;
        for (int slice = 0; slice < slices; slice++) {
            Fill fill = scan(slice * sliceBytes, slice * sliceBytes + sampled);
            inUse += fill.inUse();
            rate *= fill.hits() / (sampled / Layout.LINE_BYTES);
        }
        Reference.reachabilityFence(this);
        return censusOf(inUse * ((double) sliceBytes / sampled), rate);
    }

    /** Reads the lines between two offsets. */
    abstract Fill scan(long from, long to);

    /** Summed over lines: the positions in use, and the chance that an absent key finds all of its own in use. */
    record Fill(long inUse, double hits) {}
}
