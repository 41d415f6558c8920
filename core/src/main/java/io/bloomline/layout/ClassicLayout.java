package io.bloomline.layout;

import io.bloomline.hash.Mixer;
import io.bloomline.support.Limits;
import java.util.stream.LongStream;

/** The textbook filter: each of a key's indexes falls anywhere in the array. */
public record ClassicLayout(long bits, int hashes) implements BitLayout {
    static final int CODE = 2;

    /** 4 TiB, which keeps every byte offset and bit count far from overflow. */
    private static final long MAX_BITS = 1L << 45;

    /** 64 indexes at half fill already give a rate of 2^-64. */
    private static final int MAX_HASHES = 64;

    public ClassicLayout {
        Limits.requireRange("bits", bits, 1, MAX_BITS);
        Limits.requireRange("hashes", hashes, 1, MAX_HASHES);
    }

    static long position(long stepHash, long bits) {
        return Long.remainderUnsigned(stepHash, bits);
    }

    @Override
    public long lineOffset(int step, long stepHash) {
        return position(stepHash, bits) / LINE_BITS * LINE_BYTES;
    }

    @Override
    public long[] positions(long hash) {
        return LongStream.iterate(hash, Mixer::next)
                .limit(hashes)
                .map(stepHash -> position(stepHash, bits))
                .toArray();
    }

    @Override
    public BitKernel kernel(Region region) {
        return new ClassicKernel(this, region);
    }

    @Override
    public Geometry geometry() {
        return new Geometry(CODE, hashes, 0, bits);
    }

    @Override
    public Style style() {
        return Style.CLASSIC;
    }

    @Override
    public int linesPerKey() {
        return hashes;
    }

    @Override
    public long sizeInBytes() {
        return (bits + LINE_BITS - 1) / LINE_BITS * LINE_BYTES;
    }

    @Override
    public double rateAt(double keys) {
        return keys == 0 ? 0 : StrictMath.pow(-StrictMath.expm1(keys * logClearPerKey()), hashes);
    }

    @Override
    public double logClearPerKey() {
        return hashes * StrictMath.log1p(-1.0 / bits);
    }

    @Override
    public String toString() {
        return "classic, " + bits + " bits, " + hashes + " hashes";
    }
}
