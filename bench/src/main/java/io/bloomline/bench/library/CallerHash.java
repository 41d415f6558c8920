package io.bloomline.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** For the peers that leave hashing to their caller: rapidhash, as in Bloomline's {@code fast()} spec. */
final class CallerHash {
    private static final Hasher64 HASHER = Hashing.rapidhashV3();

    private CallerHash() {}

    static long hash(byte[] key) {
        return HASHER.hashBytesToLong(key);
    }

    static long hash(String key) {
        return hash(key.getBytes(UTF_8));
    }
}
