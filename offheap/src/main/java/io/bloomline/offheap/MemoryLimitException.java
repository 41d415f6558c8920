package io.bloomline.offheap;

/**
 * A filter cannot have the room it needs: the machine lacks the memory, or the filter has reached its ceiling. A filter
 * that throws this from an add has not taken that key, keeps all others, and remains usable.
 */
public final class MemoryLimitException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the limit. */
    public MemoryLimitException(String message) {
        super(message);
    }
}
