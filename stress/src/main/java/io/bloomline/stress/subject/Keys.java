package io.bloomline.stress.subject;

import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;

/** Fixed keys, so that no false positive can come and go between runs. They differ in their low six bits. */
public final class Keys {
    public static final long KEY = 1;
    public static final long OTHER = 2;
    public static final long THIRD = 3;
    public static final long PRIMER = 4;

    /** Sets other bits than {@link #KEY}, in the same two words of a one-line filter. */
    public static final long NEIGHBOUR = findNeighbour();

    private Keys() {}

    private static long findNeighbour() {
        Set<Integer> wanted = wordsOf(KEY);
        long candidate = PRIMER + 1;
        while (!wordsOf(candidate).equals(wanted)) {
            candidate += Long.SIZE;
        }
        return candidate;
    }

    private static Set<Integer> wordsOf(long key) {
        StringBuilder bits = new StringBuilder();
        try (BloomFilter filter = BloomFilter.allocate(RealTargets.ONE_LINE)) {
            filter.add(key);
            filter.dumpBits(bits);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Set<Integer> words = new HashSet<>();
        for (int bit = bits.indexOf("1"); bit >= 0; bit = bits.indexOf("1", bit + 1)) {
            words.add(bit / Long.SIZE);
        }
        return words;
    }
}
