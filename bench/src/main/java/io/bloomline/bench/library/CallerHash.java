package io.bloomline.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import net.openhft.hashing.LongHashFunction;

/** The hash for the peers that leave hashing to their caller, from the library that Bloomline uses too. */
final class CallerHash {
    private static final LongHashFunction XXH64 = LongHashFunction.xx();

    private CallerHash() {}

    static long of(byte[] key) {
        return XXH64.hashBytes(key);
    }

    static long of(String key) {
        return of(key.getBytes(UTF_8));
    }
}
