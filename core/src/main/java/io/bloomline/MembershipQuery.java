package io.bloomline;

import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * The reading side of a filter. {@code false} means that the key was never added; {@code true} means that it was, or
 * that this is a false positive.
 *
 * <p>Any number of threads may call any method. Lookups are wait-free unless the filter's class says otherwise, and do
 * not allocate, apart from a few kilobytes of scratch for each call in progress, which later calls use again.
 *
 * <p>A key of the wrong {@link KeyType} throws {@link IllegalArgumentException}, a range outside its array or buffer
 * {@link IndexOutOfBoundsException}, and a call on a closed filter {@link IllegalStateException}.
 */
public interface MembershipQuery extends AutoCloseable {
    /** Looks up a long key. */
    boolean mightContain(long key);

    /** Looks up the text's UTF-8 bytes. A lone surrogate reads as {@code ?}, as in {@link String#getBytes}. */
    boolean mightContain(CharSequence key);

    /** Looks up the whole array. */
    boolean mightContain(byte[] key);

    /** Looks up a range of the array. */
    boolean mightContain(byte[] key, int offset, int length);

    /** Looks up the bytes from the position to the limit, and moves neither. */
    boolean mightContain(ByteBuffer key);

    /** Looks up a range of the buffer. */
    boolean mightContain(DirectBuffer key, int offset, int length);

    /** Looks up the 16 big-endian bytes of the pair, such as a UUID's halves. This is a byte key. */
    boolean mightContain(long high, long low);

    /** Looks up a key of one or more fields. */
    default boolean mightContain(Key key) {
        return spec().keyType() == KeyType.LONG
                ? mightContain(key.onlyLong())
                : mightContain(key.bytes(), 0, key.length());
    }

    /**
     * Looks up a range of long keys, overlapping their cache misses.
     *
     * @param found receives the answer for {@code keys[offset + i]} at index {@code i}
     * @return the number of keys found
     */
    int mightContainAll(long[] keys, int offset, int length, boolean[] found);

    /**
     * Looks up a batch of keys, and leaves the batch as it is.
     *
     * @param found receives the answers from index 0
     * @return the number of keys found
     */
    int mightContainAll(KeyBatch keys, boolean[] found);

    /** Returns an empty batch for this filter's keys. A few hundred keys are enough for full speed. */
    KeyBatch newBatch(int capacity);

    /** Returns an empty key, to be filled and used again and again, with this filter or any other. */
    default Key newKey() {
        return new Key();
    }

    /** The spec that the filter was made from. */
    FilterSpec spec();

    /** Scans every bit. */
    FilterStats stats();

    /** Estimates {@link #stats()} from at most 4,096 cache lines of each bit array, for metrics. */
    FilterStats sampledStats();

    /**
     * Whether the filter came from a file with no seal, whose bits could therefore not be verified. A file is unsealed
     * while a writer has it mapped, and after a writer has died.
     */
    boolean openedUnsealed();

    /**
     * Gives the filter's memory back. Calls that race with this give a right answer or throw {@link
     * IllegalStateException}. Closing twice is harmless.
     */
    @Override
    void close();
}
