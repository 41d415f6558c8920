package io.bloomline.interop;

import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.FilterFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Reads other libraries' filters into off-heap memory, read-only. A filter gives the answer that its own library gives
 * for every key, false positives included, and its lookups are wait-free and make no garbage.
 *
 * <p>These formats have no checksum and do not record how keys were encoded. Damage to the bits cannot be noticed, nor
 * can a wrong encoding, and either makes the filter deny keys that it holds. A header that is impossible, or promises
 * more bytes than follow, gets {@link FilterFormatException}. Memory is taken only as the bytes arrive.
 *
 * <p>The filters hash as their libraries do, so they refuse a {@code Key}, a ready hash and a batch of a Bloomline
 * filter with {@link IllegalArgumentException}. Their {@code spec()} is the classic Bloomline spec of the same key type
 * and size, with at most 64 hashes. Its hash and seed say nothing about the file.
 */
public final class ForeignFilters {
    private ForeignFilters() {}

    /** Reads a file that holds one Guava filter and nothing else. */
    public static MembershipQuery readGuava(Path file, GuavaKeys keys) throws IOException {
        return ForeignReader.readFile(file, ForeignFormat.GUAVA, keys);
    }

    /** Reads one Guava filter, and leaves the stream open just past it. */
    public static MembershipQuery readGuava(InputStream in, GuavaKeys keys) throws IOException {
        return ForeignReader.readStream(in, ForeignFormat.GUAVA, keys);
    }

    /**
     * Reads a file that holds one Spark filter and nothing else.
     *
     * @param keyType {@code LONG} for a column of any integer type, {@code BYTES} for one of strings or binary
     */
    public static MembershipQuery readSpark(Path file, KeyType keyType) throws IOException {
        return ForeignReader.readFile(file, ForeignFormat.SPARK, encodingOf(keyType));
    }

    /** As {@link #readSpark(Path, KeyType)}, but reads one filter and leaves the stream open just past it. */
    public static MembershipQuery readSpark(InputStream in, KeyType keyType) throws IOException {
        return ForeignReader.readStream(in, ForeignFormat.SPARK, encodingOf(keyType));
    }

    /** Reads a DCSO file, gzipped or not. Its keys are text or bytes. Any data attached after its bits is skipped. */
    public static MembershipQuery readDcso(Path file) throws IOException {
        return ForeignReader.readFile(file, ForeignFormat.DCSO, GuavaKeys.BYTES);
    }

    /** As {@link #readDcso(Path)}. The format has no end marker, so this reads the stream to its end, and leaves it open. */
    public static MembershipQuery readDcso(InputStream in) throws IOException {
        return ForeignReader.readStream(in, ForeignFormat.DCSO, GuavaKeys.BYTES);
    }

    /**
     * Tells a file's format and size from its header and length, without reading its bits.
     *
     * @return empty if it starts like none of the formats, as a Bloomline file does
     * @throws FilterFormatException if it starts like one but is damaged, or was written by Java serialization
     */
    public static Optional<ForeignDescription> describe(Path file) throws IOException {
        return ForeignReader.describe(file);
    }

    /**
     * As {@link #describe(Path)}, from the header alone. This consumes the start of the stream, at most 1 KiB unless a
     * gzip header is longer, and leaves it open.
     */
    public static Optional<ForeignDescription> describe(InputStream in) throws IOException {
        return ForeignReader.describe(in);
    }

    /** Spark turns keys into bytes as two of Guava's funnels do. */
    private static GuavaKeys encodingOf(KeyType keyType) {
        return switch (keyType) {
            case LONG -> GuavaKeys.LONG;
            case BYTES -> GuavaKeys.BYTES;
        };
    }
}
