package io.bloomline.layout;

import io.bloomline.hash.Mixer;

/** An array cut into equal slices, in each of which a key touches one cache line. */
public sealed interface SlicedLayout extends Layout permits MaskLayout, CounterLayout {
    int MAX_SLICES = 16;

    int slices();

    long linesPerSlice();

    @Override
    default int linesPerKey() {
        return slices();
    }

    @Override
    default long lineOffset(int step, long stepHash) {
        return (step * linesPerSlice() + Mixer.scale(stepHash, linesPerSlice())) * LINE_BYTES;
    }

    @Override
    default long sizeInBytes() {
        return slices() * linesPerSlice() * LINE_BYTES;
    }
}
