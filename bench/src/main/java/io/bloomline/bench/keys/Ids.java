package io.bloomline.bench.keys;

import java.util.SplittableRandom;

/** Numbers the keys. Members are even and strangers odd, so no stranger is ever a member, in any key form. */
public final class Ids {
    private Ids() {}

    public static long member(long index) {
        return 2 * index;
    }

    public static long stranger(long index) {
        return 2 * index + 1;
    }

    /** Overwrites the array with the members from index {@code first}. */
    public static long[] members(long first, long[] ids) {
        return everyOther(member(first), ids);
    }

    /** Overwrites the array with the strangers from index {@code first}. */
    public static long[] strangers(long first, long[] ids) {
        return everyOther(stranger(first), ids);
    }

    private static long[] everyOther(long first, long[] ids) {
        for (int i = 0; i < ids.length; i++) {
            ids[i] = first + 2L * i;
        }
        return ids;
    }

    /** Shuffles the array in place, the same way each time. */
    public static long[] shuffled(long[] ids) {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = ids.length - 1; i > 0; i--) {
            int other = random.nextInt(i + 1);
            long id = ids[i];
            ids[i] = ids[other];
            ids[other] = id;
        }
        return ids;
    }

    /** A one-to-one map to keys that look random. The native references use the same one. */
    public static long scramble(long id) {
        long key = (id + 1) * 0x9E3779B97F4A7C15L;
        key = (key ^ key >>> 32) * 0xD6E8FEB86659FD93L;
        return key ^ key >>> 32;
    }
}
