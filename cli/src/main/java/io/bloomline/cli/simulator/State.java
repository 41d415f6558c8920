package io.bloomline.cli.simulator;

import io.bloomline.FilterStats;
import java.util.List;

/**
 * All that the page draws of a filter.
 *
 * @param bits the array as 0s and 1s, bit 0 first
 * @param capacity the load at which half the bits are expected to be set
 * @param curve the predicted rate, from no keys to beyond the present load
 */
record State(
        String bits,
        int keys,
        long capacity,
        FilterStats stats,
        Measurement measured,
        double predictedRate,
        List<Prediction> curve,
        long filterBytes,
        long hashSetBytes) {
    /** The rate expected at a load, and what the classic layout would give with the same bits and hashes. */
    record Prediction(long keys, double rate, double classicRate) {}
}
