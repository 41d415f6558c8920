package io.bloomline.offheap.file;

import io.bloomline.hash.Platform;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An open file whose header and length have been checked. */
public final class FilterFile {
    /** Each further attempt follows a writer's whole visit, so reaching this means something else is rewriting it. */
    private static final int MAX_ATTEMPTS = 100;

    final SharedFile shared;
    private final Header header;

    FilterFile(SharedFile shared, @Nullable FilterKind kind) throws IOException {
        this.shared = shared;
        header = SnapshotReader.readHeader(streamFrom(0), kind);
        long length = shared.readable().size();
        if (length != header.fileBytes()) {
            throw new FilterFormatException("it is " + (length < header.fileBytes() ? "cut short" : "too long")
                    + ", with " + length + " bytes where its header says " + header.fileBytes());
        }
    }

    /** Opens a file of the given kind, or of any, for the duration of the work. */
    static <T> T use(Path path, @Nullable FilterKind kind, boolean writable, User<T> work) throws IOException {
        Platform.require();
        try {
            return FileWork.uninterrupted(() -> {
                try (SharedFile shared = SharedFile.open(path, writable)) {
                    return work.use(new FilterFile(shared, kind));
                }
            });
        } catch (FilterFormatException e) {
            throw naming(path.toString(), e);
        }
    }

    /** Reads the header alone. */
    public static Header headerOf(Path path) throws IOException {
        return use(path, null, false, FilterFile::header);
    }

    /** Reads the seal alone, without verifying it. */
    public static long sealOf(Path path) throws IOException {
        return use(path, null, false, FilterFile::seal);
    }

    public static boolean isSealed(Path path) throws IOException {
        return FormatDescriptor.isSealed(sealOf(path));
    }

    static FilterFormatException naming(String source, FilterFormatException problem) {
        return new FilterFormatException("cannot read " + source + ": " + problem.getMessage());
    }

    static FilterFormatException damagedBody() {
        return new FilterFormatException("its body is damaged: the checksum does not match the seal");
    }

    Header header() {
        return header;
    }

    InputStream body() {
        return streamFrom(FormatDescriptor.HEADER_BYTES);
    }

    Memory mapBody(MapMode mode) throws IOException {
        return Memory.map(shared.readable(), mode, FormatDescriptor.HEADER_BYTES, header.bodyBytes());
    }

    long seal() throws IOException {
        byte[] seal = new byte[FormatDescriptor.SEAL_BYTES];
        read(header.sealOffset(), ByteBuffer.wrap(seal));
        return FormatDescriptor.decodeSeal(seal);
    }

    /** Fills a buffer whose position is 0. */
    void read(long position, ByteBuffer target) throws IOException {
        while (target.hasRemaining()) {
            if (shared.readable().read(target, position + target.position()) < 0) {
                throw new FilterFormatException("it was cut short while being read");
            }
        }
    }

    void write(long position, byte[] source, int offset, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(source, offset, length);
        while (rest.hasRemaining()) {
            shared.writable().write(rest, position + rest.position() - offset);
        }
    }

    /** Whether the file has the header and length that it had, which a copy over it may change. */
    boolean isUnchanged() throws IOException {
        return shared.readable().size() == header.fileBytes()
                && Arrays.equals(
                        streamFrom(0).readNBytes(FormatDescriptor.HEADER_BYTES), FormatDescriptor.encode(header));
    }

    /** As {@link #verify}, but reads no body under a lifted seal. */
    long verifyIfSealed(FileWork<Integer> bodyChecksum) throws IOException {
        long seal = seal();
        return FormatDescriptor.isLifted(seal) ? seal : verify(bodyChecksum);
    }

    /**
     * Checks the body against the seal, and returns the seal, or OPEN if a writer has lifted it. Takes no lock: a writer
     * lifts the seal before its first write, so a mismatch is damage only if the seal stood still.
     */
    long verify(FileWork<Integer> bodyChecksum) throws IOException {
        int stillMismatches = 0;
        // Twice, since a writer could clear and refill the file, and leave the same seal, during one pass.
        for (int attempt = 0; attempt < MAX_ATTEMPTS && stillMismatches < 2; attempt++) {
            long before = seal();
            long found = FormatDescriptor.sealOf(bodyChecksum.run());
            long after = seal();
            // The seal does not cover the header, and a new body under the old seed would deny its own keys.
            if (!isUnchanged()) {
                throw new FilterFormatException("it was overwritten while being read");
            }
            if (after == found) {
                return found;
            }
            if (header.kind() == FilterKind.PLAIN
                    && (FormatDescriptor.isLifted(before) || FormatDescriptor.isLifted(after))) {
                return FormatDescriptor.OPEN;
            }
            stillMismatches += before == after ? 1 : 0;
        }
        throw damagedBody();
    }

    private InputStream streamFrom(long start) {
        return new InputStream() {
            private long position = start;

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = shared.readable().read(ByteBuffer.wrap(target, offset, length), position);
                position += Math.max(0, count);
                return count;
            }

            @Override
            public long skip(long count) {
                position += count;
                return count;
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 1 ? -1 : Byte.toUnsignedInt(one[0]);
            }
        };
    }

    interface User<T> {
        T use(FilterFile file) throws IOException;
    }
}
