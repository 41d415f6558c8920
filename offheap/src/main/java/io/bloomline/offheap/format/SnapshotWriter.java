package io.bloomline.offheap.format;

import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Streams a filter out: the header on creation, then the body's parts in order, then the seal. */
public final class SnapshotWriter {
    private final OutputStream out;
    private final CRC32C checksum = new CRC32C();
    private long bodyLeft;

    public SnapshotWriter(OutputStream out, Header header) throws IOException {
        this.out = out;
        bodyLeft = header.bodyBytes();
        out.write(FormatDescriptor.encode(header));
    }

    /**
     * Each chunk is copied before it is summed and written, so racing adds cannot spoil the seal. The copy throws if a
     * close has released the memory, so its zeros are never written.
     */
    public SnapshotWriter write(Memory bits, long length) throws IOException {
        byte[] chunk = new byte[Memory.chunkLength(0, length)];
        for (long at = 0; at < length; at += chunk.length) {
            int count = Memory.chunkLength(at, length);
            bits.read(at, chunk, count);
            write(chunk, 0, count);
        }
        return this;
    }

    /** The zeros are really written, which is what reserves a disk's blocks. */
    public SnapshotWriter writeZeros(long length) throws IOException {
        byte[] chunk = new byte[Memory.chunkLength(0, length)];
        for (long at = 0; at < length; at += chunk.length) {
            write(chunk, 0, Memory.chunkLength(at, length));
        }
        return this;
    }

    public SnapshotWriter write(GenerationRecord generation) throws IOException {
        return write(FormatDescriptor.encode(generation), 0, FormatDescriptor.GENERATION_BYTES);
    }

    public SnapshotWriter write(byte[] bytes, int offset, int length) throws IOException {
        checksum.update(bytes, offset, length);
        out.write(bytes, offset, length);
        bodyLeft -= length;
        return this;
    }

    /** Writes the seal, and flushes. */
    public void seal() throws IOException {
        if (bodyLeft != 0) {
            throw new IllegalStateException("the body differs from its header's length by " + -bodyLeft + " bytes");
        }
        out.write(Seals.encode(Seals.of((int) checksum.getValue())));
        out.flush();
    }
}
