package io.bloomline.cli.input;

/**
 * Reduces each key to 64 bits as it is read, so that its text need not be kept. For a Bloomline filter these bits are
 * the key's hash. One thread uses a coder at a time.
 *
 * <p>A key that the filter cannot take throws {@link IllegalArgumentException}.
 */
public interface KeyCoder {
    /** Whether keys are whole numbers rather than text. */
    boolean takesLongs();

    long code(long key);

    /** Codes a range of UTF-8. */
    long code(byte[] text, int offset, int length);

    /** Codes a key of several parts, each of which is UTF-8. */
    long code(byte[][] parts);
}
