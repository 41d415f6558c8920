package io.bloomline.cli;

import io.bloomline.cli.input.KeyRun;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What dedup has done since it last saved its state, so that {@link Recovery} can put right a run that did not finish.
 * The journal is deleted once the state has been saved.
 *
 * <p>A header is followed by records of three kinds:
 *
 * <ul>
 *   <li>An entry comes before a block's lines are written. It has their place in the output file, their checksum, and
 *       the block's keys.
 *   <li>A copy of those lines follows, and is removed once they are written. If the write breaks off, the copy shows
 *       whether the end of the output file is dedup's own, or was appended by something else.
 *   <li>A commit says that the lines of all the entries before it are written and are meant to stay.
 * </ul>
 */
final class Journal implements Closeable {
    static final String MAGIC = "bloomline journal 1\n";
    static final int ENTRY = 'E';
    static final int COPY = 'L';
    static final int COMMIT = 'C';

    private final FileOutputStream file;
    private final DataOutputStream out;
    private final @Nullable AppendedFile output;
    private ByteBuffer hashes = ByteBuffer.allocate(0);
    private long endOfEntry;

    /** The file is not hidden, so that someone who deletes a state to start afresh sees it too. */
    static Path pathFor(Path state) throws IOException {
        return FilterFiles.beside(state, "", ".journal");
    }

    static int checksum(ByteBuffer lines) {
        CRC32C checksum = new CRC32C();
        checksum.update(lines.duplicate());
        return (int) checksum.getValue();
    }

    /**
     * Starts an empty journal.
     *
     * @param output null for standard output, which cannot be cut back
     * @param fromPipe whether the lines come from an input that cannot be read again
     */
    Journal(Path state, @Nullable AppendedFile output, boolean fromPipe) throws IOException {
        this.output = output;
        file = new FileOutputStream(pathFor(state).toFile());
        out = new DataOutputStream(new BufferedOutputStream(file));
        out.write(MAGIC.getBytes(StandardCharsets.US_ASCII));
        out.writeBoolean(fromPipe);
        out.writeUTF(FilterFiles.versionOf(state));
        out.writeUTF(output == null ? "" : output.path().toString());
        out.writeUTF(output == null ? "" : output.identity());
    }

    /**
     * Records a block whose lines are about to be written.
     *
     * @param withRepeats whether the keys that the filter had already are recorded too
     */
    void beforeWriting(ByteBuffer lines, KeyRun keys, boolean withRepeats) throws IOException {
        if (hashes.capacity() < Long.BYTES * keys.size()) {
            hashes = ByteBuffer.allocate(Long.BYTES * keys.size());
        }
        hashes.clear();
        for (int i = 0; i < keys.size(); i++) {
            if (withRepeats || !keys.found()[i]) {
                hashes.putLong(keys.code(i));
            }
        }
        out.write(ENTRY);
        out.writeLong(output == null ? 0 : output.length());
        out.writeInt(lines.remaining());
        out.writeInt(checksum(lines));
        out.writeLong(System.currentTimeMillis());
        out.writeInt(hashes.position());
        out.write(hashes.array(), 0, hashes.position());
        out.flush();
        if (output != null) {
            endOfEntry = file.getChannel().position();
            out.write(COPY);
            out.write(lines.array(), lines.position(), lines.remaining());
            out.flush();
        }
    }

    /** Removes the copy of the lines, so that the journal does not grow as large as the output. */
    void afterWriting() throws IOException {
        if (output != null) {
            file.getChannel().truncate(endOfEntry);
        }
    }

    void commit() throws IOException {
        out.write(COMMIT);
        out.flush();
    }

    void sync() throws IOException {
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
