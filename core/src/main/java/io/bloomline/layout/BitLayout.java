package io.bloomline.layout;

/** A layout of plain bits, as opposed to counters. */
public sealed interface BitLayout extends Layout permits MaskLayout, ClassicLayout {
    /** The style that plans such layouts. Compact ones share the default's. */
    Style style();

    /** Returns the code that reads and sets keys in a region with this layout. */
    BitKernel kernel(Region region);

    /** The bits that a key sets, step by step. */
    long[] positions(long hash);
}
