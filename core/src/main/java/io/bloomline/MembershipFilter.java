package io.bloomline;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A filter that takes keys from any number of threads.
 *
 * <p>Once an add has returned, every thread finds the key. An add returns {@code true} if the key is new. Of any racing
 * adds of one key at most one returns {@code true}, and none does only on a false positive. Adds are lock-free unless
 * the filter's class says otherwise. Key forms and errors are those of {@link MembershipQuery}.
 */
@SuppressWarnings("exports") // Callers need not have JSpecify.
public interface MembershipFilter extends MembershipQuery {
    /** Adds a long key, and returns whether it is new. */
    boolean add(long key);

    /** Adds the text's UTF-8 bytes, and returns whether they are new. */
    boolean add(CharSequence key);

    /** Adds the whole array, and returns whether it is new. */
    boolean add(byte[] key);

    /** Adds a range of the array, and returns whether it is new. */
    boolean add(byte[] key, int offset, int length);

    /** Adds the bytes from the position to the limit, moving neither, and returns whether they are new. */
    boolean add(ByteBuffer key);

    /** Adds a range of the buffer, and returns whether it is new. */
    boolean add(DirectBuffer key, int offset, int length);

    /** Adds the 16 big-endian bytes of the pair, and returns whether they are new. */
    boolean add(long high, long low);

    /** Adds a key of one or more fields, and returns whether it is new. */
    default boolean add(Key key) {
        return spec().keyType() == KeyType.LONG ? add(key.onlyLong()) : add(key.bytes(), 0, key.length());
    }

    /**
     * Adds a range of long keys, with the results of single adds in index order. The arguments are checked before any
     * key is added.
     *
     * @param isNew receives the result for {@code keys[offset + i]} at index {@code i}; null if the count is enough
     * @return the number of new keys
     */
    int addAll(long[] keys, int offset, int length, boolean @Nullable [] isNew);

    /** Adds a batch of keys as {@link #addAll(long[], int, int, boolean[])} does, and leaves the batch as it is. */
    int addAll(KeyBatch keys, boolean @Nullable [] isNew);

    /**
     * Writes a snapshot, atomically and durably. Other threads may go on adding: the snapshot holds every add that had
     * returned before this call began.
     *
     * @throws IOException also if a writer in any process has the file mapped, since its later adds would vanish
     */
    void save(Path file) throws IOException;

    /** Writes the bytes that {@link #save} would, and flushes the stream without closing it. */
    void writeTo(OutputStream out) throws IOException;

    /** The number of bytes that {@link #writeTo} would write now. Every Bloomline filter can tell. */
    default long savedSizeInBytes() {
        throw new UnsupportedOperationException(getClass().getName() + " cannot tell its saved size");
    }

    /**
     * Removes every key, as every Bloomline filter can. This is not atomic: an add that races with it may or may not
     * survive.
     */
    default void clear() {
        throw new UnsupportedOperationException(getClass().getName() + " cannot be cleared");
    }
}
