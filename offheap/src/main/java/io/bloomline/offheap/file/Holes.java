package io.bloomline.offheap.file;

import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Gives a sparse copy its disk blocks back, since an add that meets a hole on a full disk kills the JVM. Java cannot see
 * holes, so every page of zeros counts as one. All reading goes through the channel: on a full tmpfs even reading a hole
 * through a mapping is fatal.
 */
final class Holes {
    private static final int PAGE_BYTES = 4096;
    private static final byte[] ZERO_PAGE = new byte[PAGE_BYTES];

    private final FilterFile file;
    private final byte[] chunk;
    private boolean scanned;
    private boolean found;

    Holes(FilterFile file) {
        this.file = file;
        chunk = new byte[(int) Math.min(Memory.CHUNK_BYTES, file.header().bodyBytes())];
    }

    /** Returns the body's CRC32C, and looks for holes in the same pass. */
    int checksumBody() throws IOException {
        CRC32C checksum = new CRC32C();
        forEachChunk((position, length) -> {
            checksum.update(chunk, 0, length);
            for (int page = firstPage(position); !found && page < length; page += PAGE_BYTES) {
                found = isZero(page, length);
            }
        });
        scanned = true;
        return (int) checksum.getValue();
    }

    /** Writes zeros over zeros. That is safe only with no writer, and a writer that is there has done it already. */
    void fill() throws IOException {
        if (!scanned && !file.shared.locks.hasWriter()) {
            checksumBody();
        }
        if (found) {
            RollCall.ifNobodyAnswers(file.shared, () -> {
                forEachChunk(this::rewriteIfHoled);
                return true;
            });
        }
    }

    private void rewriteIfHoled(long position, int length) throws IOException {
        int page = firstPage(position);
        while (page < length) {
            int start = page;
            while (isZero(page, length)) {
                page += PAGE_BYTES;
            }
            file.write(position + start, chunk, start, page - start);
            page += PAGE_BYTES;
        }
    }

    /** The index in a chunk of its first whole page. A part of a page shares its block with the header or the seal. */
    private static int firstPage(long position) {
        return Math.floorMod(-position, PAGE_BYTES);
    }

    private boolean isZero(int page, int length) {
        return page + PAGE_BYTES <= length && Arrays.equals(chunk, page, page + PAGE_BYTES, ZERO_PAGE, 0, PAGE_BYTES);
    }

    private void forEachChunk(ChunkWork work) throws IOException {
        long end = file.header().sealOffset();
        for (long position = FormatDescriptor.HEADER_BYTES; position < end; ) {
            int length = Memory.chunkLength(position, end);
            file.read(position, ByteBuffer.wrap(chunk, 0, length));
            work.run(position, length);
            position += length;
        }
    }

    private interface ChunkWork {
        void run(long position, int length) throws IOException;
    }
}
