package io.bloomline.bench.library;

import java.io.IOException;

/**
 * A library that is too slow to fill with 100 million keys for each measurement. A small filter at the same load has the
 * same distribution of bits, so repeating them gives a large filter that behaves as a filled one.
 */
public interface Tiling<F> extends Adapter<F> {
    /** Makes a filter of the given size from the sample's bits, through the library's public means of loading one. */
    F tile(F sample, Sizing sizing) throws IOException;
}
