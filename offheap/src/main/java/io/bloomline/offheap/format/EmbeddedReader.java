package io.bloomline.offheap.format;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.hash.Buffers;
import io.bloomline.offheap.memory.BufferRegion;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.agrona.DirectBuffer;

/** Finds a saved plain filter's bits where they lie in a caller's buffer, which may go on past the filter's end. */
public final class EmbeddedReader {
    /** The checksum works on copies, since its own reads would crash the JVM if a mapped file had been truncated. */
    private static final int PIECE_BYTES = 4096;

    private final DirectBuffer buffer;
    private final int offset;
    private final Header header;
    private final long seal;

    /** Checks the header, the length, and that a seal follows the bits. */
    public EmbeddedReader(DirectBuffer buffer, int offset) throws MalformedException {
        Objects.checkFromToIndex(offset, buffer.capacity(), buffer.capacity());
        this.buffer = buffer;
        this.offset = offset;
        int available = buffer.capacity() - offset;
        Buffers.checkedAddress(buffer, buffer.byteArray(), offset, available);
        byte[] start = bytesAt(0, Math.min(FormatDescriptor.HEADER_BYTES, available));
        header = SnapshotReader.decodeHeader(start, FilterKind.PLAIN);
        if (available < header.fileBytes()) {
            throw new MalformedException(
                    "it is cut short, with " + available + " bytes where its header says " + header.fileBytes());
        }
        seal = Seals.decode(bytesAt((int) header.sealOffset(), Seals.BYTES));
        if (!Seals.isSealed(seal) && !Seals.isLifted(seal)) {
            throw new MalformedException("it is damaged or cut short: there is no seal where it should end");
        }
    }

    /** Reads all the bits, and checks them against the seal. */
    public void verify() throws MalformedException {
        int start = offset + FormatDescriptor.HEADER_BYTES;
        int length = (int) header.bodyBytes();
        byte[] piece = new byte[Math.min(PIECE_BYTES, length)];
        CRC32C checksum = new CRC32C();
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(piece.length, length - done);
            buffer.getBytes(start + done, piece, 0, count);
            checksum.update(piece, 0, count);
        }
        Seals.require(header, seal, (int) checksum.getValue());
    }

    public FilterSpec spec() {
        return header.spec();
    }

    public BufferRegion bits() {
        return BufferRegion.of(buffer, offset + FormatDescriptor.HEADER_BYTES, header.bodyBytes());
    }

    public boolean unsealed() {
        return !Seals.isSealed(seal);
    }

    private byte[] bytesAt(int position, int length) {
        byte[] bytes = new byte[length];
        buffer.getBytes(offset + position, bytes);
        return bytes;
    }
}
