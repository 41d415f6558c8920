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
import org.jspecify.annotations.Nullable;

/**
 * What dedup has done since it last saved its state, so that a run which is killed can be put right by the next.
 *
 * <p>Before a block's lines are written, an entry records the block's keys and the length that the output will then have.
 * A commit mark says that all the lines of the entries before it have been written. {@link Recovery} adds the
 * committed keys to the state, and cuts the output back to its committed length. Both steps can be repeated, so it does not
 * matter when the run died, or whether a recovery dies too. The journal is deleted once the state has been saved.
 */
final class Journal implements Closeable {
    static final String MAGIC = "bloomline journal 1\n";
    static final int ENTRY = 'E';
    static final int COMMIT = 'C';
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileOutputStream file;
    private final DataOutputStream out;
    private final @Nullable AppendedFile output;
    private ByteBuffer hashes = ByteBuffer.allocate(0);

    /** The file is not hidden, so that someone who deletes a state to start afresh sees it too. */
    static Path pathFor(Path state) throws IOException {
        return FilterFiles.beside(state, "", ".journal");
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
        out = new DataOutputStream(new BufferedOutputStream(file, BUFFER_BYTES));
        out.write(MAGIC.getBytes(StandardCharsets.US_ASCII));
        out.writeBoolean(fromPipe);
        out.writeUTF(output == null ? "" : output.path().toString());
        out.writeUTF(output == null ? "" : output.identity());
        out.writeLong(output == null ? 0 : output.length());
        out.flush();
    }

    /**
     * Records a block that is about to be written.
     *
     * @param withRepeats whether the keys that the filter had already are recorded too
     */
    void announce(KeyRun keys, boolean withRepeats, int bytesToWrite) throws IOException {
        if (hashes.capacity() < Long.BYTES * keys.size()) {
            hashes = ByteBuffer.allocate(Long.BYTES * keys.found().length);
        }
        hashes.clear();
        for (int i = 0; i < keys.size(); i++) {
            if (withRepeats || !keys.found()[i]) {
                hashes.putLong(keys.code(i));
            }
        }
        out.write(ENTRY);
        out.writeLong(output == null ? 0 : output.length() + bytesToWrite);
        out.writeLong(System.currentTimeMillis());
        out.writeInt(hashes.position());
        out.write(hashes.array(), 0, hashes.position());
        out.flush();
    }

    /** Says that every block so far has been written. */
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
