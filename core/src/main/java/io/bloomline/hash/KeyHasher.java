package io.bloomline.hash;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;
import net.openhft.hashing.LongHashFunction;
import org.agrona.BufferUtil;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Checks a key's type and bounds, and hashes it. Equal bytes give equal hashes in every form. Thread-safe. */
public final class KeyHasher {
    private final HashAlgorithm algorithm;
    private final long seed;
    private final boolean takesBytes;
    private final boolean mixes;
    private final long mixOffset;
    private final LongHashFunction function;

    public KeyHasher(FilterSpec spec) {
        Platform.require();
        algorithm = spec.hash();
        seed = spec.seed();
        takesBytes = spec.keyType() == KeyType.BYTES;
        mixes = algorithm == HashAlgorithm.MIX_64;
        // Mixed, so that nearby seeds do not merely shift a run of counters.
        mixOffset = Mixer.mix(seed + Mixer.GOLDEN);
        if (algorithm == HashAlgorithm.CITY_64) {
            function = seed == 0 ? LongHashFunction.city_1_1() : LongHashFunction.city_1_1(seed);
        } else {
            function = LongHashFunction.xx(seed);
        }
    }

    public long hash(long key) {
        if (mixes) {
            return Mixer.mix(key + mixOffset);
        }
        requireLongKeys();
        return function.hashLong(key);
    }

    public long hash(CharSequence key) {
        if (key instanceof String text) {
            byte[] ascii = AsciiStrings.bytesOf(text);
            if (ascii != null) {
                return hash(ascii);
            }
        }
        return hashEncoded(key);
    }

    private long hashEncoded(CharSequence key) {
        KeyBytes scratch = KeyBytes.ofThread();
        int length = scratch.putText(Objects.requireNonNull(key, "key"));
        return hashRaw(scratch.array(), ARRAY_BASE_OFFSET, length);
    }

    public long hash(byte[] key) {
        return hashRaw(key, ARRAY_BASE_OFFSET, key.length);
    }

    public long hash(byte[] key, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, key.length);
        return hashRaw(key, ARRAY_BASE_OFFSET + offset, length);
    }

    public long hash(ByteBuffer key) {
        int position = key.position();
        int length = key.limit() - position;
        if (!key.isDirect()) {
            return hash(BufferUtil.array(key), BufferUtil.arrayOffset(key) + position, length);
        }
        return hashDirect(key, position, length);
    }

    private long hashDirect(ByteBuffer buffer, long index, int length) {
        Objects.checkFromIndexSize(index, length, buffer.capacity());
        // Throws if the buffer's arena is closed, where a raw read would crash. A wrapper may ignore the limit.
        if (buffer.limit() > 0) {
            buffer.get(0);
        }
        long hash = hashRaw(null, BufferUtil.address(buffer) + index, length);
        Reference.reachabilityFence(buffer);
        return hash;
    }

    public long hash(DirectBuffer key, int offset, int length) {
        // Agrona's own checks can be switched off, both here and when the buffer was wrapped.
        Objects.checkFromIndexSize(offset, length, key.capacity());
        byte[] array = key.byteArray();
        if (array != null) {
            return hash(array, (int) (key.addressOffset() - ARRAY_BASE_OFFSET) + offset, length);
        }
        long address = key.addressOffset() + offset;
        ByteBuffer backing = key.byteBuffer();
        long hash = backing == null
                ? hashRaw(null, address, length)
                : hashDirect(backing, address - BufferUtil.address(backing), length);
        Reference.reachabilityFence(key);
        return hash;
    }

    public long hash(long high, long low) {
        KeyBytes scratch = KeyBytes.ofThread();
        int length = scratch.putPair(high, low);
        return hashRaw(scratch.array(), ARRAY_BASE_OFFSET, length);
    }

    private long hashRaw(byte @Nullable [] array, long offset, int length) {
        requireByteKeys();
        return function.hash(array, RawAccess.INSTANCE, offset, length);
    }

    /** Whether a long key's hash is {@code Mixer.mix(key + mixOffset())}. */
    public boolean mixes() {
        return mixes;
    }

    public long mixOffset() {
        return mixOffset;
    }

    public void requireLongKeys() {
        if (takesBytes) {
            throw new IllegalArgumentException(
                    "this filter holds text and byte keys: long keys need FilterSpec.ofLongs");
        }
    }

    void requireByteKeys() {
        if (!takesBytes) {
            throw new IllegalArgumentException(
                    "this filter holds long keys: text, bytes, pairs and key batches need FilterSpec.ofBytes");
        }
    }

    boolean hashesLike(KeyHasher other) {
        return algorithm == other.algorithm && seed == other.seed;
    }

    @Override
    public String toString() {
        return algorithm + " and seed " + seed;
    }
}
