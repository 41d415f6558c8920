package io.bloomline.offheap.file;

import io.bloomline.hash.Platform;
import io.bloomline.offheap.FilterFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An open file whose header and length have been checked. */
public final class FilterFile {
    /** Each further attempt follows a writer's whole visit, so reaching this means something else is rewriting it. */
    private static final int MAX_ATTEMPTS = 100;

    final SharedFile shared;
    private final Header header;

    private FilterFile(SharedFile shared, @Nullable FilterKind kind) throws IOException {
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
        return !FormatDescriptor.isLifted(sealOf(path));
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

    long seal() throws IOException {
        byte[] seal = streamFrom(header.sealOffset()).readNBytes(FormatDescriptor.SEAL_BYTES);
        if (seal.length < FormatDescriptor.SEAL_BYTES) {
            throw new FilterFormatException("it was cut short while being read");
        }
        return FormatDescriptor.decodeSeal(seal);
    }

    /**
     * Checks the body against the seal, and returns false if a writer has lifted it. Takes no lock: a writer lifts the
     * seal before its first write, so a mismatch is damage only if the seal stood still.
     */
    boolean verify(FileWork<Integer> bodyChecksum) throws IOException {
        int stillMismatches = 0;
        // Twice, since a writer could clear and refill the file, and leave the same seal, during one pass.
        for (int attempt = 0; attempt < MAX_ATTEMPTS && stillMismatches < 2; attempt++) {
            long before = seal();
            long found = FormatDescriptor.sealOf(bodyChecksum.run());
            long after = seal();
            if (after == found) {
                return true;
            }
            if (header.kind() == FilterKind.PLAIN
                    && (FormatDescriptor.isLifted(before) || FormatDescriptor.isLifted(after))) {
                return false;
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
