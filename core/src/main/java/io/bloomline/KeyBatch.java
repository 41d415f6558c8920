package io.bloomline;

import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * A reusable run of keys for the batch calls, from {@link MembershipQuery#newBatch}. A key is hashed as it
 * is appended, so its source may be reused at once. The batch suits every filter that hashes alike.
 *
 * <p>One thread fills a batch at a time. Appending to a full batch throws {@link IllegalStateException}.
 */
public interface KeyBatch {
    /** Appends a long key. */
    KeyBatch add(long key);

    /** Appends the text's UTF-8 bytes. */
    KeyBatch add(CharSequence key);

    /** Appends the whole array. */
    KeyBatch add(byte[] key);

    /** Appends a range of the array. */
    KeyBatch add(byte[] key, int offset, int length);

    /** Appends the bytes from the position to the limit, and moves neither. */
    KeyBatch add(ByteBuffer key);

    /** Appends a range of the buffer. */
    KeyBatch add(DirectBuffer key, int offset, int length);

    /** Appends the 16 big-endian bytes of the pair. */
    KeyBatch add(long high, long low);

    /** Appends the key's fields as they are now. */
    KeyBatch add(Key key);

    /**
     * Appends a key that is already hashed. The hash must come from the {@link FilterSpec#hasher() hasher} of the
     * filter's spec, which nothing can check: with any other, the filter will not find the key itself.
     */
    KeyBatch addHash(long hash);

    /** The number of keys appended since the last {@link #clear()}. */
    int size();

    /** The most keys that the batch holds. */
    int capacity();

    /** Whether another key would not fit. */
    boolean isFull();

    /** Empties the batch for reuse. */
    KeyBatch clear();
}
