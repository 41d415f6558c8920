package io.bloomline.layout;

import java.nio.ByteBuffer;

/**
 * The shape of one array: where a key falls in it, how a file records it, and how it behaves under load given perfect
 * hashes. A key takes {@link #linesPerKey()} steps, each within one cache line. The first step uses the key's hash, and
 * each later one {@code Mixer.next} of the hash before.
 */
public sealed interface Layout permits BitLayout, SlicedLayout {
    int LINE_BYTES = 64;
    int LINE_BITS = 512;

    /**
     * Reads a layout from a little-endian buffer. This is the one place that knows every layout.
     *
     * @throws IllegalArgumentException if the layout is unknown, out of range, or not of the wanted type
     */
    static <L extends Layout> L decode(ByteBuffer in, int at, Class<L> wanted) {
        Geometry stored = Geometry.read(in, at);
        Layout layout = switch (stored.code()) {
            case LineLayout.CODE -> new LineLayout(stored.steps(), stored.bitsPerWord(), stored.length());
            case ClassicLayout.CODE -> new ClassicLayout(stored.length(), stored.steps());
            case CounterLayout.CODE -> new CounterLayout(stored.steps(), stored.length());
            case WordLayout.CODE -> new WordLayout(stored.steps(), stored.bitsPerWord(), stored.length());
            default -> throw new IllegalArgumentException("unknown layout " + stored.code());
        };
        if (!wanted.isInstance(layout)) {
            throw new IllegalArgumentException("layout " + stored.code() + " does not belong there");
        }
        return wanted.cast(layout);
    }

    /** Writes {@link Geometry#BYTES} bytes into a little-endian buffer of zeros. */
    default void encode(ByteBuffer out, int at) {
        geometry().write(out, at);
    }

    Geometry geometry();

    long bits();

    /** The bits that a key sets. */
    int hashes();

    /** The most cache lines that a key touches. */
    int linesPerKey();

    /** The byte offset of the cache line that a step touches. */
    long lineOffset(int step, long stepHash);

    /** The expected false positive rate. */
    double rateAt(double keys);

    /** The logarithm of the chance that one key leaves a given bit clear. */
    double logClearPerKey();

    /** Whole cache lines. */
    long sizeInBytes();

    /** The load at which so many bits are expected to be set. A full array counts as half a bit short of full. */
    default double keysAt(double setBits) {
        if (setBits <= 0) {
            return 0;
        }
        return Math.max(1, StrictMath.log1p(-Math.min(setBits, bits() - 0.5) / bits()) / logClearPerKey());
    }
}
