package io.bloomline.cli;

import io.bloomline.MembershipFilter;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.offheap.Filters;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Brings a state and its output into step by the {@link Journal} of a run that did not finish. */
final class Recovery {
    private final Path state;
    private final Path journal;
    private boolean fromPipe;

    /** Null for standard output, and for a file that has since been moved away. */
    private @Nullable Path output;

    private long startLength;
    private long committedLength;
    private long announcedLength;
    private long committedEntries;
    private long firstTime;

    private Recovery(Path state, Path journal) {
        this.state = state;
        this.journal = journal;
    }

    /** Does nothing if the state has no journal. The caller holds the state's lock. */
    static void run(Path state, Console console) throws IOException {
        Path journal = Journal.pathFor(state);
        if (!Files.exists(journal)) {
            return;
        }
        Recovery recovery = new Recovery(state, journal);
        recovery.findLastCommit();
        // With no state to add the keys to, a run on files counts as not having happened: it can be done again.
        boolean hasState = FilterFiles.hasContent(state);
        recovery.cutOutput(hasState || recovery.fromPipe ? recovery.committedLength : recovery.startLength, console);
        if (hasState && recovery.committedEntries > 0) {
            recovery.addCommittedKeys();
        }
        Files.delete(journal);
    }

    private DataInputStream openJournal() throws IOException {
        return new DataInputStream(new BufferedInputStream(Files.newInputStream(journal)));
    }

    private void readHeader(DataInputStream in) throws IOException {
        if (!Journal.MAGIC.startsWith(new String(in.readNBytes(Journal.MAGIC.length()), StandardCharsets.US_ASCII))) {
            throw new FileSystemException(
                    journal.toString(), null, "dedup needs this name for its journal: move the file");
        }
        fromPipe = in.readBoolean();
        Path named = Path.of(in.readUTF());
        String identity = in.readUTF();
        startLength = in.readLong();
        output = Files.isRegularFile(named) && AppendedFile.identityOf(named).equals(identity) ? named : null;
    }

    private void findLastCommit() throws IOException {
        try (DataInputStream in = openJournal()) {
            readHeader(in);
            committedLength = startLength;
            announcedLength = startLength;
            long presentLength = output == null ? Long.MAX_VALUE : Files.size(output);
            long entries = 0;
            for (int type; (type = in.read()) == Journal.ENTRY || type == Journal.COMMIT; ) {
                if (type == Journal.ENTRY) {
                    announcedLength = in.readLong();
                    long time = in.readLong();
                    firstTime = entries++ == 0 ? time : firstTime;
                    in.skipNBytes(in.readInt());
                } else if (announcedLength <= presentLength) {
                    // A commit counts only if its lines are there, which after a power cut they may not be.
                    committedLength = announcedLength;
                    committedEntries = entries;
                }
            }
        } catch (EOFException brokenOff) {
            // The run died while it wrote the journal, and so before it wrote the lines of that entry.
        }
    }

    private void cutOutput(long length, Console console) throws IOException {
        if (output == null || Files.size(output) <= length) {
            return;
        }
        if (Files.size(output) > announcedLength) {
            console.say(output + " was added to after a run was cut short, so that run's last lines may come twice");
            return;
        }
        try (FileChannel channel = FileChannel.open(output, StandardOpenOption.WRITE)) {
            channel.truncate(length).force(true);
        }
    }

    private void addCommittedKeys() throws IOException {
        // A window must take each key at the time when it was seen, or it would remember the key for too long.
        AtomicLong time = new AtomicLong(firstTime);
        try (MembershipFilter seen = Filters.load(state, time::get);
                DataInputStream in = openJournal()) {
            readHeader(in);
            Hashing hashing = new Hashing(seen.spec());
            KeyRun keys = new KeyRun();
            for (long entries = 0; entries < committedEntries; ) {
                if (in.read() == Journal.ENTRY) {
                    in.skipNBytes(Long.BYTES);
                    time.set(in.readLong());
                    keys.load(ByteBuffer.wrap(in.readNBytes(in.readInt())).asLongBuffer());
                    hashing.add(keys, seen);
                    entries++;
                }
            }
            FilterFiles.save(seen, state);
        }
    }
}
