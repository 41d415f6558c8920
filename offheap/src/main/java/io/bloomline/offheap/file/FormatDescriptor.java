package io.bloomline.offheap.file;

import io.bloomline.FilterSpec;
import io.bloomline.layout.CounterLayout;
import io.bloomline.layout.Layout;
import io.bloomline.layout.MaskLayout;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.chain.GenerationPlan;
import io.bloomline.support.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The binary layout of format version 1, which docs/format.md specifies: a header, a body and a seal, little-endian.
 * The seal comes last so that a snapshot can be streamed in one pass while adds go on.
 */
public final class FormatDescriptor {
    public static final int HEADER_BYTES = 128;
    public static final int SEAL_BYTES = 8;
    static final int GENERATION_BYTES = 64;

    private static final byte[] MAGIC = "BLOOMLIN".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION = 1;

    private static final int VERSION_AT = 8;
    private static final int KIND_AT = 12;
    private static final int SPEC_AT = 13;
    private static final int BODY_BYTES_AT = 56;
    private static final int WINDOW_AT = 64;
    private static final int CEILING_AT = 72;
    private static final int GENERATIONS_AT = 80;
    private static final int COUNTERS_AT = 88;

    // Within a generation's record.
    private static final int CAPACITY_AT = 16;
    private static final int OPENED_AT = 24;
    private static final int YOUNGEST_AT = 32;

    // A value's code is its place in the list, from 1. Never reorder these.
    private static final List<FilterKind> KINDS =
            List.of(FilterKind.PLAIN, FilterKind.COUNTING, FilterKind.GROWING, FilterKind.WINDOWED);

    // The seal's upper half. In a hex dump they read SEAL, OPEN and SHUT.
    private static final int SEALED_TAG = 0x4C414553;
    private static final int OPEN_TAG = 0x4E45504F;
    private static final int MARK_TAG = 0x54554853;

    /** The seal of a file that writers may be changing. */
    static final long OPEN = (long) OPEN_TAG << 32;

    private FormatDescriptor() {}

    /** The seal of a body with this CRC32C. */
    public static long sealOf(int bodyChecksum) {
        return (long) SEALED_TAG << 32 | Integer.toUnsignedLong(bodyChecksum);
    }

    /** A lifted seal that nobody else would write, so that its author can tell whether a writer has touched it. */
    static long newMark() {
        return (long) MARK_TAG << 32
                | Integer.toUnsignedLong(ThreadLocalRandom.current().nextInt());
    }

    static boolean isSealed(long seal) {
        return (int) (seal >>> 32) == SEALED_TAG;
    }

    static boolean isLifted(long seal) {
        return seal == OPEN || (int) (seal >>> 32) == MARK_TAG;
    }

    public static byte[] encodeSeal(long seal) {
        return wrap(new byte[SEAL_BYTES]).putLong(seal).array();
    }

    static long decodeSeal(byte[] bytes) {
        return wrap(bytes).getLong();
    }

    public static byte[] encode(Header header) {
        FilterSpec spec = header.spec();
        ByteBuffer out = wrap(new byte[HEADER_BYTES])
                .put(0, MAGIC)
                .putInt(VERSION_AT, VERSION)
                .put(KIND_AT, (byte) (KINDS.indexOf(header.kind()) + 1))
                .put(SPEC_AT, spec.toBytes())
                .putLong(BODY_BYTES_AT, header.bodyBytes())
                .putLong(WINDOW_AT, header.windowMillis())
                .putLong(CEILING_AT, header.ceiling())
                .putInt(GENERATIONS_AT, header.generations());
        if (header.counters() != null) {
            header.counters().encode(out, COUNTERS_AT);
        }
        return withChecksum(out);
    }

    /** Decodes the first {@link #HEADER_BYTES} of a file, or all of a shorter one. */
    public static Header decodeHeader(byte[] bytes) throws FilterFormatException {
        int compared = Math.min(bytes.length, MAGIC.length);
        if (!Arrays.equals(bytes, 0, compared, MAGIC, 0, compared)) {
            throw new FilterFormatException("it is not a Bloomline filter");
        }
        if (bytes.length < HEADER_BYTES) {
            throw new FilterFormatException(bytes.length == 0 ? "it is empty" : "it is cut short within its header");
        }
        ByteBuffer in = wrap(bytes);
        if (in.getInt(VERSION_AT) != VERSION) {
            throw new FilterFormatException("its format version is " + Integer.toUnsignedString(in.getInt(VERSION_AT))
                    + ", and this release reads version " + VERSION);
        }
        requireChecksum(in, "its header");
        try {
            FilterSpec spec = FilterSpec.fromBytes(Arrays.copyOfRange(bytes, SPEC_AT, BODY_BYTES_AT));
            Header header = new Header(
                    decode("kind", KINDS, in.get(KIND_AT)),
                    spec,
                    in.getLong(BODY_BYTES_AT),
                    getCounters(in),
                    in.getInt(GENERATIONS_AT),
                    in.getLong(CEILING_AT),
                    in.getLong(WINDOW_AT));
            requireCanonical(bytes, encode(header));
            return header;
        } catch (IllegalArgumentException e) {
            throw new FilterFormatException("its header is invalid: " + e.getMessage());
        }
    }

    static byte[] encode(GenerationRecord generation) {
        ByteBuffer out = wrap(new byte[GENERATION_BYTES])
                .putLong(CAPACITY_AT, generation.plan().capacity())
                .putLong(OPENED_AT, generation.openedAt())
                .putLong(YOUNGEST_AT, generation.youngest());
        generation.plan().layout().encode(out, 0);
        return withChecksum(out);
    }

    static GenerationRecord decodeGeneration(byte[] bytes) throws FilterFormatException {
        ByteBuffer in = wrap(bytes);
        requireChecksum(in, "a generation's record");
        try {
            MaskLayout layout = Layout.decode(in, 0, MaskLayout.class);
            GenerationRecord generation = new GenerationRecord(
                    new GenerationPlan(in.getLong(CAPACITY_AT), layout),
                    in.getLong(OPENED_AT),
                    in.getLong(YOUNGEST_AT));
            requireCanonical(bytes, encode(generation));
            return generation;
        } catch (IllegalArgumentException e) {
            throw new FilterFormatException("a generation's record is invalid: " + e.getMessage());
        }
    }

    private static @Nullable CounterLayout getCounters(ByteBuffer in) {
        return in.get(COUNTERS_AT) == 0 ? null : Layout.decode(in, COUNTERS_AT, CounterLayout.class);
    }

    private static <T> T decode(String name, List<T> values, byte code) {
        if (code < 1 || code > values.size()) {
            throw new IllegalArgumentException("unknown " + name + " " + Byte.toUnsignedInt(code));
        }
        return values.get(code - 1);
    }

    private static void requireCanonical(byte[] read, byte[] encodedAgain) {
        if (!Arrays.equals(read, encodedAgain)) {
            throw new IllegalArgumentException("byte " + Arrays.mismatch(read, encodedAgain) + " has no meaning");
        }
    }

    private static byte[] withChecksum(ByteBuffer block) {
        return block.putInt(block.capacity() - Integer.BYTES, checksumOf(block)).array();
    }

    private static void requireChecksum(ByteBuffer block, String what) throws FilterFormatException {
        if (block.getInt(block.capacity() - Integer.BYTES) != checksumOf(block)) {
            throw new FilterFormatException(what + " is damaged: the checksum does not match");
        }
    }

    private static int checksumOf(ByteBuffer block) {
        CRC32C crc = new CRC32C();
        crc.update(block.array(), 0, block.capacity() - Integer.BYTES);
        return (int) crc.getValue();
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** What precedes each bit array in a chain's body. */
    record GenerationRecord(GenerationPlan plan, long openedAt, long youngest) {
        GenerationRecord {
            Limits.requireRange("its opening time", openedAt, Generation.NEVER, -Generation.NEVER - 1);
            Limits.requireRange("its latest add", youngest, openedAt, -Generation.NEVER - 1);
        }
    }
}
