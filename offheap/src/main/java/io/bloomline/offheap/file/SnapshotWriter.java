package io.bloomline.offheap.file;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.chain.Generation;
import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.CRC32C;

/** Streams a filter out. Each chunk is copied before it is summed and written, so racing adds cannot spoil the seal. */
public final class SnapshotWriter {
    private final OutputStream out;
    private final CRC32C checksum = new CRC32C();
    private final byte[] chunk;

    private SnapshotWriter(OutputStream out, Header header) throws IOException {
        this.out = out;
        chunk = new byte[(int) Math.min(Memory.CHUNK_BYTES, header.bodyBytes())];
        out.write(FormatDescriptor.encode(header));
    }

    /** Writes a plain or counting filter. */
    public static void writeArray(OutputStream out, Header header, Memory bits) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(out, header);
        writer.writeBits(bits, header.bodyBytes());
        writer.seal();
    }

    /** Writes an empty plain filter. Its zeros are really written, which is what reserves the disk's blocks. */
    static void writeEmpty(OutputStream out, Header header) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(out, header);
        for (long at = 0; at < header.bodyBytes(); at += Memory.CHUNK_BYTES) {
            writer.writeBody(writer.chunk, Memory.chunkLength(at, header.bodyBytes()));
        }
        writer.seal();
    }

    /** Writes a growing filter, whose window is 0, or a windowed one. */
    public static void writeChain(
            OutputStream out, FilterSpec spec, long ceiling, long windowMillis, List<Generation> newestFirst)
            throws IOException {
        long bodyBytes = 0;
        for (Generation generation : newestFirst) {
            bodyBytes += FormatDescriptor.GENERATION_BYTES
                    + generation.plan().layout().sizeInBytes();
        }
        FilterKind kind = windowMillis == 0 ? FilterKind.GROWING : FilterKind.WINDOWED;
        SnapshotWriter writer = new SnapshotWriter(
                out, new Header(kind, spec, bodyBytes, null, newestFirst.size(), ceiling, windowMillis));
        for (Generation generation : newestFirst) {
            byte[] record = FormatDescriptor.encode(new FormatDescriptor.GenerationRecord(
                    generation.plan(), generation.openedAt(), generation.youngest()));
            writer.writeBody(record, record.length);
            writer.writeBits(
                    generation.clearedBits(), generation.plan().layout().sizeInBytes());
        }
        writer.seal();
    }

    private void writeBits(Memory bits, long length) throws IOException {
        for (long at = 0; at < length; at += Memory.CHUNK_BYTES) {
            int count = Memory.chunkLength(at, length);
            bits.read(at, chunk, count);
            writeBody(chunk, count);
        }
    }

    private void writeBody(byte[] bytes, int length) throws IOException {
        checksum.update(bytes, 0, length);
        out.write(bytes, 0, length);
    }

    private void seal() throws IOException {
        out.write(FormatDescriptor.encodeSeal(FormatDescriptor.sealOf((int) checksum.getValue())));
        out.flush();
    }
}
