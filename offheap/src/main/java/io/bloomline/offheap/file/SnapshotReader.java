package io.bloomline.offheap.file;

import io.bloomline.hash.Platform;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a filter into private memory, whose pages are committed only as the bytes arrive. */
public final class SnapshotReader {
    private final InputStream in;
    private final Header header;
    private final LongFunction<Memory> allocator;
    private final @Nullable FilterFile file;
    private final int threads;
    private final List<Memory> arrays = new ArrayList<>();
    private final List<Generation> generations = new ArrayList<>();
    private final byte[] chunk;
    private long bodyLeft;
    private int checksum;

    private SnapshotReader(
            InputStream in, Header header, LongFunction<Memory> allocator, @Nullable FilterFile file, int threads) {
        this.in = in;
        this.file = file;
        this.threads = threads;
        this.header = header;
        this.allocator = allocator;
        chunk = new byte[(int) Math.min(Memory.CHUNK_BYTES, header.bodyBytes())];
        bodyLeft = header.bodyBytes();
    }

    /** Reads exactly one filter, of the given kind or of any, and leaves the stream open just past it. */
    public static Snapshot read(InputStream in, @Nullable FilterKind kind) throws IOException {
        try (Allocations allocations = new Allocations()) {
            Header header = readHeader(in, kind);
            SnapshotReader reader = new SnapshotReader(in, header, allocations, null, 1);
            int bodyChecksum = reader.readBody();
            long seal = FormatDescriptor.decodeSeal(reader.readExactly(FormatDescriptor.SEAL_BYTES));
            boolean unsealed = header.kind() == FilterKind.PLAIN && FormatDescriptor.isLifted(seal);
            if (!unsealed && seal != FormatDescriptor.sealOf(bodyChecksum)) {
                throw FilterFile.damagedBody();
            }
            return allocations.keep(reader.snapshot(seal));
        } catch (FilterFormatException e) {
            throw FilterFile.naming("the stream", e);
        }
    }

    /** Loads a file of the given kind, or of any. */
    public static Snapshot load(Path path, @Nullable FilterKind kind) throws IOException {
        try (Allocations allocations = new Allocations()) {
            return allocations.keep(load(path, kind, allocations, StripedRead.MAX_THREADS));
        }
    }

    /** Loads a file into memory that the caller supplies and remains in charge of. Takes one core, for background use. */
    public static Snapshot load(Path path, @Nullable FilterKind kind, LongFunction<Memory> allocator)
            throws IOException {
        return load(path, kind, allocator, 1);
    }

    private static Snapshot load(Path path, @Nullable FilterKind kind, LongFunction<Memory> allocator, int threads)
            throws IOException {
        return FilterFile.use(path, kind, false, file -> {
            SnapshotReader[] reader = new SnapshotReader[1];
            long seal = file.verify(() -> {
                // A second attempt reads into the first one's memory.
                List<Memory> earlier = reader[0] == null ? new ArrayList<>() : reader[0].arrays;
                reader[0] = new SnapshotReader(
                        file.body(),
                        file.header(),
                        size -> !earlier.isEmpty() && earlier.get(0).size() >= size
                                ? earlier.remove(0)
                                : allocator.apply(size),
                        file,
                        threads);
                return reader[0].readBody();
            });
            return reader[0].snapshot(seal);
        });
    }

    static Header readHeader(InputStream in, @Nullable FilterKind kind) throws IOException {
        Header header = FormatDescriptor.decodeHeader(in.readNBytes(FormatDescriptor.HEADER_BYTES));
        if (kind != null) {
            header.requireKind(kind);
        }
        return header;
    }

    private Snapshot snapshot(long seal) {
        return new Snapshot(header, arrays, generations, seal);
    }

    private int readBody() throws IOException {
        if (!header.kind().isChain()) {
            readBits(header.bodyBytes());
        }
        for (int i = 0; i < header.generations(); i++) {
            take(FormatDescriptor.GENERATION_BYTES);
            byte[] bytes = readExactly(FormatDescriptor.GENERATION_BYTES);
            CRC32C sum = new CRC32C();
            sum.update(bytes);
            append((int) sum.getValue(), bytes.length);
            FormatDescriptor.GenerationRecord record = FormatDescriptor.decodeGeneration(bytes);
            Memory bits = readBits(record.plan().layout().sizeInBytes());
            generations.add(Generation.restore(record.plan(), bits, record.openedAt(), record.youngest()));
        }
        if (bodyLeft != 0) {
            throw new FilterFormatException("its generations do not fill its body");
        }
        return checksum;
    }

    private Memory readBits(long length) throws IOException {
        long position = header.sealOffset() - bodyLeft;
        take(length);
        if (file == null || length < StripedRead.MIN_STRIPE_BYTES) {
            return readBitsInOrder(length);
        }
        Memory bits = allocate(length);
        append(StripedRead.into(bits, length, file, position, threads), length);
        in.skipNBytes(length);
        return bits;
    }

    private Memory readBitsInOrder(long length) throws IOException {
        CRC32C sum = new CRC32C();
        // Not even address space is taken on a header's word alone.
        int count = readChunk(0, length, sum);
        Memory bits = allocate(length);
        bits.write(0, chunk, count);
        for (long at = count; at < length; at += count) {
            count = readChunk(at, length, sum);
            bits.write(at, chunk, count);
        }
        append((int) sum.getValue(), length);
        return bits;
    }

    private Memory allocate(long length) {
        Memory bits = allocator.apply(length);
        arrays.add(bits);
        return bits;
    }

    private void append(int pieceChecksum, long length) {
        checksum = Checksums.concatenated(checksum, pieceChecksum, length);
    }

    private void take(long length) throws FilterFormatException {
        if (length > bodyLeft) {
            throw new FilterFormatException("its generations overrun its body");
        }
        bodyLeft -= length;
    }

    private int readChunk(long at, long length, CRC32C sum) throws IOException {
        int count = Memory.chunkLength(at, length);
        readExactly(chunk, count);
        sum.update(chunk, 0, count);
        return count;
    }

    private byte[] readExactly(int length) throws IOException {
        byte[] bytes = new byte[length];
        readExactly(bytes, length);
        return bytes;
    }

    private void readExactly(byte[] target, int length) throws IOException {
        if (in.readNBytes(target, 0, length) < length) {
            throw new FilterFormatException("it is cut short of the " + header.fileBytes() + " bytes it should have");
        }
    }

    /** Frees at once what a failed read allocated. */
    private static final class Allocations implements LongFunction<Memory>, AutoCloseable {
        private final List<Memory> unused = new ArrayList<>();

        Allocations() {
            Platform.require();
        }

        @Override
        public Memory apply(long size) {
            Memory memory = Memory.allocate(size);
            unused.add(memory);
            return memory;
        }

        Snapshot keep(Snapshot snapshot) {
            unused.removeAll(snapshot.arrays());
            return snapshot;
        }

        @Override
        public void close() {
            unused.forEach(Memory::freeUnshared);
        }
    }
}
