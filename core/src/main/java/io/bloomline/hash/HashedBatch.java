package io.bloomline.hash;

import io.bloomline.KeyBatch;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/** A batch as the hashes of its keys. */
public final class HashedBatch implements KeyBatch {
    /** 128 MiB of hashes. Speed stops improving at a few hundred keys. */
    private static final int MAX_CAPACITY = 1 << 24;

    private final KeyHasher hasher;
    private final long[] hashes;
    private int size;

    public HashedBatch(KeyHasher hasher, int capacity) {
        hasher.requireByteKeys();
        if (capacity < 1 || capacity > MAX_CAPACITY) {
            throw new IllegalArgumentException("capacity must be from 1 to " + MAX_CAPACITY + ", but is " + capacity);
        }
        this.hasher = hasher;
        this.hashes = new long[capacity];
    }

    /** Returns the batch's own array, once it is sure that the reader would have hashed the keys alike. */
    public long[] hashesFor(KeyHasher reader) {
        reader.requireByteKeys();
        if (!reader.hashesLike(hasher)) {
            throw new IllegalArgumentException(
                    "this batch was hashed with " + hasher + ", but the filter uses " + reader + ": call its newBatch");
        }
        return hashes;
    }

    /** Appends a key that an equal hasher has already hashed. */
    public KeyBatch addHash(long hash) {
        if (isFull()) {
            throw new IllegalStateException("the batch is at its capacity of " + size + ": use it, then call clear()");
        }
        hashes[size++] = hash;
        return this;
    }

    @Override
    public KeyBatch add(CharSequence key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public KeyBatch add(byte[] key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public KeyBatch add(byte[] key, int offset, int length) {
        return addHash(hasher.hash(key, offset, length));
    }

    @Override
    public KeyBatch add(ByteBuffer key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public KeyBatch add(DirectBuffer key, int offset, int length) {
        return addHash(hasher.hash(key, offset, length));
    }

    @Override
    public KeyBatch add(long high, long low) {
        return addHash(hasher.hash(high, low));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int capacity() {
        return hashes.length;
    }

    @Override
    public boolean isFull() {
        return size == hashes.length;
    }

    @Override
    public KeyBatch clear() {
        size = 0;
        return this;
    }
}
