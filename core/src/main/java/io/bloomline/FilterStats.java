package io.bloomline;

import java.util.Locale;

/**
 * What a filter's bits say about it. Nothing here comes from a counter, so the figures hold after a load, a merge or
 * another process's adds. Adds that run during the scan may or may not be reflected.
 *
 * @param setBits the bits that are set; in a counting filter, the counters above zero
 * @param totalBits the bits, or counters, that lookups consult
 * @param estimatedKeys the distinct keys that would set so many bits; a lower bound once every bit is set
 * @param falsePositiveRate the chance, now, that an absent key reads as present
 * @param overCapacity whether the filter holds more keys than planned, by more than the estimate's error
 * @param sizeInBytes the off-heap memory that the filter holds
 */
public record FilterStats(
        long setBits,
        long totalBits,
        long estimatedKeys,
        double falsePositiveRate,
        boolean overCapacity,
        long sizeInBytes) {
    /** The share of bits that are set, from 0 to 1. */
    public double fillRatio() {
        return totalBits == 0 ? 0 : (double) setBits / totalBits;
    }

    /** A size as a person would say it, such as "1.5 MiB". */
    public static String describeSize(long bytes) {
        if (bytes < 1024) {
            return bytes + " bytes";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, unit), "KMGTPE".charAt(unit - 1));
    }
}
