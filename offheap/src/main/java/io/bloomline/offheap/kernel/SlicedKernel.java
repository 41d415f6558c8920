package io.bloomline.offheap.kernel;

import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.LineLayout;
import java.lang.ref.Reference;

/** What the line layout's kernels share, whether a position is a bit or a counter. Offsets here count in bits' terms. */
abstract class SlicedKernel extends Kernel {
    final int slices;
    final long linesPerSlice;
    final long sliceBytes;
    final long patterns;
    private final int bitsPerWord;

    SlicedKernel(LineLayout layout, Memory memory, long sizeInBytes) {
        super(layout, memory, sizeInBytes);
        slices = layout.slices();
        linesPerSlice = layout.linesPerSlice();
        sliceBytes = linesPerSlice * Layout.LINE_BYTES;
        patterns = Probe.patternsFor(layout);
        bitsPerWord = layout.bitsPerWord();
    }

    /** The handle that {@link Probe}'s mask functions take. */
    public final long patterns() {
        return patterns;
    }

    /** The byte offset, in a plain filter, of the line that a slice's hash picks. */
    public final long lineOffset(int slice, long hash) {
        return slice * sliceBytes + Probe.lineOffset(hash, linesPerSlice);
    }

    abstract long addressOfLine(long offset);

    /** The number of positions in use in one word of a line. */
    abstract int occupancy(long line, int word);

    /** The bytes at the start of each slice that a census reads. */
    public final long sampledBytes(long maxLines) {
        return Math.min(linesPerSlice, maxLines / slices) * Layout.LINE_BYTES;
    }

    /** The rate comes from each line's own fill rather than from a model, so it holds for any history. */
    @Override
    public final Census census(long maxLines) {
        double[] covers = chanceThatWordCoversMask();
        long sampled = sampledBytes(maxLines);
        long setBits = 0;
        double rate = 1;
        for (int slice = 0; slice < slices; slice++) {
            double hits = 0;
            for (long at = slice * sliceBytes, end = at + sampled; at < end; at += Layout.LINE_BYTES) {
                long line = addressOfLine(at);
                double first = 0;
                double second = 0;
                for (int word = 0; word < 4; word++) {
                    int inFirst = occupancy(line, word);
                    int inSecond = occupancy(line, word + 4);
                    setBits += inFirst + inSecond;
                    first += covers[inFirst];
                    second += covers[inSecond];
                }
                hits += first * second;
            }
            rate *= hits / 16 / (sampled / Layout.LINE_BYTES);
        }
        Reference.reachabilityFence(this);
        return censusOf(setBits * ((double) sliceBytes / sampled), rate);
    }

    private double[] chanceThatWordCoversMask() {
        double[] covers = new double[Long.SIZE + 1];
        covers[Long.SIZE] = 1;
        for (int set = Long.SIZE; set > bitsPerWord; set--) {
            covers[set - 1] = covers[set] * (set - bitsPerWord) / set;
        }
        return covers;
    }
}
