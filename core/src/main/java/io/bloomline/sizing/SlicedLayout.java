package io.bloomline.sizing;

/** An array cut into equal slices, in each of which a key touches one cache line. */
public sealed interface SlicedLayout extends Layout permits LineLayout, CounterLayout {
    int MAX_SLICES = 16;

    int slices();

    long linesPerSlice();

    @Override
    default int linesPerKey() {
        return slices();
    }

    @Override
    default long sizeInBytes() {
        return slices() * linesPerSlice() * LINE_BYTES;
    }
}
