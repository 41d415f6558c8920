package io.bloomline.interop;

/**
 * The funnel that a Guava filter was made with. The file does not record it, and with the wrong one the filter denies
 * keys that it holds. A lookup in a form that does not suit the funnel throws {@link IllegalArgumentException}.
 */
public enum GuavaKeys {
    /** {@code Funnels.longFunnel()}. Ask with longs. */
    LONG,
    /** {@code Funnels.integerFunnel()}. Ask with longs in the range of an int. */
    INT,
    /**
     * {@code Funnels.stringFunnel(UTF_8)} or {@code Funnels.byteArrayFunnel()}. Ask with text or bytes. This also serves
     * any funnel of your own: ask with the bytes that it puts, where numbers are little-endian.
     */
    BYTES,
    /** {@code Funnels.unencodedCharsFunnel()}. Ask with a {@code CharSequence}. */
    UTF_16
}
