package io.bloomline.layout;

import java.io.IOException;
import org.agrona.UnsafeApi;

/**
 * Whole-array work on the first {@code bytes} of two bit arrays. Adds may run on either meanwhile. If either is
 * released, the work stops within a chunk, and throws.
 */
public final class BitSets {
    private BitSets() {}

    /** Writes by CAS, since a plain store could undo a bit that an add has just set. */
    public static void unite(Region target, Region source, long bytes) {
        sumOverChunks(target, source, bytes, false, (mine, theirs, length) -> {
            for (int i = 0; i < length; i += Long.BYTES) {
                BitKernel.fill(mine + i, UnsafeApi.getLong(mine + i), UnsafeApi.getLong(theirs + i));
            }
            return 0;
        });
    }

    /** As {@link #unite}, by plain stores, for the target's single writer. */
    public static void uniteAlone(Region target, Region source, long bytes) {
        sumOverChunks(target, source, bytes, false, (mine, theirs, length) -> {
            for (int i = 0; i < length; i += Long.BYTES) {
                UnsafeApi.putLong(mine + i, UnsafeApi.getLong(mine + i) | UnsafeApi.getLong(theirs + i));
            }
            return 0;
        });
    }

    /** Writes by CAS, since a plain store could undo a bit that an add has just set and the source has too. */
    public static void intersect(Region target, Region source, long bytes) {
        sumOverChunks(target, source, bytes, false, (mine, theirs, length) -> {
            for (int i = 0; i < length; i += Long.BYTES) {
                long kept = UnsafeApi.getLong(theirs + i);
                long word = UnsafeApi.getLong(mine + i);
                // A source that closed meanwhile reads as zeros, which must not erase the target's keys.
                source.requireUnreleased();
                while ((word & ~kept) != 0 && !UnsafeApi.compareAndSetLong(null, mine + i, word, word & kept)) {
                    word = UnsafeApi.getLongVolatile(null, mine + i);
                }
            }
            return 0;
        });
    }

    public static boolean isSubset(Region inner, Region outer, long bytes) {
        return 0
                == sumOverChunks(inner, outer, bytes, true, (mine, theirs, length) -> {
                    long extra = 0;
                    for (int i = 0; i < length; i += Long.BYTES) {
                        extra |= UnsafeApi.getLong(mine + i) & ~UnsafeApi.getLong(theirs + i);
                    }
                    return extra;
                });
    }

    public static boolean areEqual(Region first, Region second, long bytes) {
        return 0
                == sumOverChunks(first, second, bytes, true, (mine, theirs, length) -> {
                    long different = 0;
                    for (int i = 0; i < length; i += Long.BYTES) {
                        different |= UnsafeApi.getLong(mine + i) ^ UnsafeApi.getLong(theirs + i);
                    }
                    return different;
                });
    }

    /** The bits set in either array. */
    public static long countUnion(Region first, Region second, long bytes) {
        return sumOverChunks(first, second, bytes, false, (mine, theirs, length) -> {
            int count = 0;
            for (int i = 0; i < length; i += Long.BYTES) {
                count += Long.bitCount(UnsafeApi.getLong(mine + i) | UnsafeApi.getLong(theirs + i));
            }
            return count;
        });
    }

    /** Counts each array and their union in one pass. */
    public static Overlap overlap(Region first, Region second, long bytes) {
        long[] alone = new long[2];
        long either = sumOverChunks(first, second, bytes, false, (mine, theirs, length) -> {
            int inMine = 0;
            int inTheirs = 0;
            int inEither = 0;
            for (int i = 0; i < length; i += Long.BYTES) {
                long myWord = UnsafeApi.getLong(mine + i);
                long theirWord = UnsafeApi.getLong(theirs + i);
                inMine += Long.bitCount(myWord);
                inTheirs += Long.bitCount(theirWord);
                inEither += Long.bitCount(myWord | theirWord);
            }
            alone[0] += inMine;
            alone[1] += inTheirs;
            return inEither;
        });
        return new Overlap(alone[0], alone[1], either);
    }

    /** Appends the first {@code bits} bits as 0s and 1s, a few thousand at a time. */
    public static void dump(Region memory, long bits, Appendable out) throws IOException {
        char[] digits = new char[8192];
        for (long done = 0; done < bits; done += digits.length) {
            int count = (int) Math.min(digits.length, bits - done);
            long start = memory.addressOf(done / Byte.SIZE);
            for (int i = 0; i < count; i++) {
                digits[i] = (char) ('0' + (UnsafeApi.getByte(start + (i >>> 3)) >> (i & 7) & 1));
            }
            memory.requireUnreleased();
            out.append(new String(digits, 0, count));
        }
    }

    private static long sumOverChunks(Region first, Region second, long bytes, boolean stopAtNonZero, Chunks work) {
        long sum = 0;
        for (long at = 0; at < bytes && !(stopAtNonZero && sum != 0); at += Region.CHUNK_BYTES) {
            sum += work.apply(
                    first.addressOf(at), second.addressOf(at), (int) Math.min(Region.CHUNK_BYTES, bytes - at));
            first.requireUnreleased();
            second.requireUnreleased();
        }
        return sum;
    }

    /** Counts of set bits. */
    public record Overlap(long first, long second, long either) {}

    private interface Chunks {
        long apply(long firstAddress, long secondAddress, int length);
    }
}
