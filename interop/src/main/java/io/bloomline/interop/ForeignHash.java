package io.bloomline.interop;

import org.jspecify.annotations.Nullable;

/**
 * Another library's hash function. Guava's has 128 bits, which a method cannot return without an object. So each method
 * hands the hash to a sink, and returns what the sink does. Equal instances hash alike.
 */
interface ForeignHash {
    /** Hashes bytes at a raw offset into the array, or at an address if the array is null. The caller checks bounds. */
    boolean ofBytes(byte @Nullable [] array, long offset, int length, Sink sink);

    /** Hashes the number's 8 little-endian bytes. */
    boolean ofLong(long key, Sink sink);

    /** Takes a hash. One of 64 bits has zero as its second half. */
    interface Sink {
        boolean accept(long first, long second);
    }
}
