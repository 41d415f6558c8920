package io.bloomline;

/** How a key becomes 64 bits. None is cryptographic: whoever knows the seed can craft false positives. */
public enum HashAlgorithm {
    /** A two-multiply permutation, so no two keys collide. For long keys only, and their default. */
    MIX_64,
    /** XXH64, the default for byte keys. A long key is hashed as its 8 little-endian bytes. */
    XXH_64,
    /**
     * CityHash64 1.1, in its unseeded form when the seed is 0. It is faster than XXH64 on short keys, but keys that
     * collide do so under every seed. A long key is hashed as its 8 little-endian bytes.
     */
    CITY_64,

    /**
     * rapidhash version 3, the default for byte keys in a {@link FilterSpec#fast()} spec. A long key is hashed as its 8
     * little-endian bytes.
     */
    RAPID_64;

    /** The chance that an absent key has the very hash of one of so many keys. No filter's rate can be lower. */
    public double collisionRate(double keys) {
        return this == MIX_64 ? 0 : keys * 0x1p-64;
    }
}
