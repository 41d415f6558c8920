package io.bloomline.offheap.format;

import io.bloomline.FilterKind;
import io.bloomline.layout.CounterLayout;
import io.bloomline.offheap.memory.Allocator;
import io.bloomline.offheap.memory.Memory;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a filter's body into private memory. Closing it gives back whatever {@link #finish} has not handed over. */
public final class SnapshotReader implements AutoCloseable {
    private final Header header;
    private final Source source;
    private final ArrayReader arrayReader;
    private final List<Memory> arrays = new ArrayList<>();
    private final List<GenerationRecord> generations = new ArrayList<>();
    private long position;
    private int checksum;

    /** With one thread, the source is read strictly in order. */
    public SnapshotReader(Header header, Source source, Allocator allocator, int threads) {
        this.header = header;
        this.source = source;
        arrayReader = new ArrayReader(source, allocator, threads);
    }

    /** Reads and verifies one filter, of the given kind or of any, and leaves the stream open just past it. */
    public static Snapshot read(InputStream in, @Nullable FilterKind kind, Allocator allocator) throws IOException {
        Header header = decodeHeader(in.readNBytes(FormatDescriptor.HEADER_BYTES), kind);
        if (header.mapped()) {
            throw new MalformedException(
                    "it is a mapped window, which can be read only by its path: load it, or save it first");
        }
        Source source = (position, target, length) -> {
            if (in.readNBytes(target, 0, length) < length) {
                throw cutShort(header);
            }
        };
        try (SnapshotReader reader = new SnapshotReader(header, source, allocator, 1)) {
            int bodyChecksum = reader.readBody();
            byte[] bytes = new byte[Seals.BYTES];
            source.read(header.sealOffset(), bytes, bytes.length);
            long seal = Seals.decode(bytes);
            Seals.require(header, seal, bodyChecksum);
            return reader.finish(seal);
        }
    }

    /** Skips the body that follows a header on a stream, and returns the seal. */
    public static long skipToSeal(InputStream in, Header header) throws IOException {
        try {
            in.skipNBytes(header.bodyBytes());
            byte[] seal = new byte[Seals.BYTES];
            new DataInputStream(in).readFully(seal);
            return Seals.decode(seal);
        } catch (EOFException e) {
            throw cutShort(header);
        }
    }

    private static MalformedException cutShort(Header header) {
        return new MalformedException("it is cut short of the " + header.fileBytes() + " bytes it should have");
    }

    /** Decodes the header of a filter of the given kind, or of any. */
    public static Header decodeHeader(byte[] bytes, @Nullable FilterKind kind) throws MalformedException {
        Header header = FormatDescriptor.decodeHeader(bytes);
        if (kind != null && header.kind() != kind) {
            throw new MalformedException("it holds a " + header.kind() + " filter, where a " + kind + " one is needed");
        }
        return header;
    }

    /** Reads the body and returns its CRC32C. A second call discards what the first one read. */
    public int readBody() throws IOException {
        close();
        position = FormatDescriptor.HEADER_BYTES;
        checksum = 0;
        if (header.counters() != null) {
            readCounters(header.counters());
        } else if (header.generations() == 0) {
            readArray(header.bodyBytes());
        }
        for (int i = 0; i < header.generations(); i++) {
            GenerationRecord generation =
                    FormatDescriptor.decodeGeneration(readBytes(FormatDescriptor.GENERATION_BYTES));
            generations.add(generation);
            readArray(generation.layout().sizeInBytes());
        }
        if (position != header.sealOffset()) {
            throw new MalformedException("its generations do not fill its body");
        }
        return checksum;
    }

    private void readCounters(CounterLayout layout) throws IOException {
        readArray(layout.sizeInBytes());
        if (header.hasHighCounts()) {
            readArray(header.bodyBytes() - layout.sizeInBytes());
            CountingBody.requireValid(arrays.get(1), layout);
        }
    }

    private byte[] readBytes(int length) throws IOException {
        requireWithinBody(length);
        byte[] bytes = new byte[length];
        source.read(position, bytes, length);
        CRC32C sum = new CRC32C();
        sum.update(bytes);
        advance(length, (int) sum.getValue());
        return bytes;
    }

    private void readArray(long length) throws IOException {
        requireWithinBody(length);
        advance(length, arrayReader.read(position, length, arrays::add));
    }

    private void requireWithinBody(long length) throws MalformedException {
        if (length > header.sealOffset() - position) {
            throw new MalformedException("its generations overrun its body");
        }
    }

    private void advance(long length, int partChecksum) {
        position += length;
        checksum = Checksums.concatenated(checksum, partChecksum, length);
    }

    /** Hands over what was read. */
    public Snapshot finish(long seal) {
        Snapshot snapshot = new Snapshot(header, List.copyOf(arrays), List.copyOf(generations), seal);
        arrays.clear();
        return snapshot;
    }

    @Override
    public void close() {
        arrays.forEach(Memory::release);
        arrays.clear();
        generations.clear();
    }

    /** A file or a stream. */
    public interface Source {
        /** Fills the start of the target from a position in the file, or throws. */
        void read(long position, byte[] target, int length) throws IOException;
    }
}
