package io.bloomline.offheap.format;

/** Joins CRC32Cs of pieces that were summed apart, which the JDK cannot. A value's top bit is the polynomial's x^0. */
final class Checksums {
    private static final int CASTAGNOLI = 0x82F63B78;
    private static final int X_TO_THE_EIGHTH = 1 << 23;

    private Checksums() {}

    /** The checksum of one run of bytes followed by another: the first's, times x for each later bit, plus the second's. */
    static int concatenated(int first, int second, long secondLength) {
        int shifted = first;
        int power = X_TO_THE_EIGHTH;
        for (long bytes = secondLength; bytes != 0; bytes >>>= 1, power = times(power, power)) {
            if ((bytes & 1) != 0) {
                shifted = times(shifted, power);
            }
        }
        return shifted ^ second;
    }

    private static int times(int left, int right) {
        int product = 0;
        int term = right;
        for (int rest = left; rest != 0; rest <<= 1) {
            product ^= rest < 0 ? term : 0;
            term = term >>> 1 ^ ((term & 1) != 0 ? CASTAGNOLI : 0);
        }
        return product;
    }
}
