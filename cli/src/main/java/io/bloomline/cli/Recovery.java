package io.bloomline.cli;

import io.bloomline.MembershipFilter;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.offheap.Filters;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Brings a state and its output into step, from the {@link Journal} of a run that did not finish. Each block of that run
 * is either kept, and its keys are added to the state, or undone, and its lines are cut from the output. Both steps can
 * be repeated, so a recovery may be killed too.
 */
final class Recovery {
    /** One block. Its lines have this place in the output, and its keys follow it in the journal. */
    private record Entry(long start, int length, int checksum, long time, int keyBytes) {
        static Entry read(DataInputStream in) throws IOException {
            return new Entry(in.readLong(), in.readInt(), in.readInt(), in.readLong(), in.readInt());
        }

        long end() {
            return start + length;
        }
    }

    private record Header(boolean fromPipe, String stateVersion, Path output, String outputIdentity) {
        static Header read(DataInputStream in, Path journal) throws IOException {
            String magic = new String(in.readNBytes(Journal.MAGIC.length()), StandardCharsets.US_ASCII);
            if (!Journal.MAGIC.startsWith(magic)) {
                throw new FileSystemException(
                        journal.toString(), null, "dedup needs this name for its journal: move the file");
            }
            return new Header(in.readBoolean(), in.readUTF(), Path.of(in.readUTF()), in.readUTF());
        }
    }

    private final Path state;
    private final List<Entry> entries = new ArrayList<>();
    private Path output = Path.of("");

    /** The lines of the last entry, if the run died while it was writing them. */
    private byte[] linesInFlight = {};

    /** How many entries, from the first, are kept. */
    private int kept;

    private Recovery(Path state) {
        this.state = state;
    }

    /** Does nothing if the state has no journal. The caller holds the state's lock. */
    static void run(Path state, Console console) throws IOException {
        Path journal = Journal.pathFor(state);
        if (!Files.exists(journal)) {
            return;
        }
        Recovery recovery = new Recovery(state);
        recovery.read(journal);
        recovery.undoTheRest(console);
        recovery.addKeptKeys(journal);
        Files.delete(journal);
    }

    private static DataInputStream open(Path journal) throws IOException {
        return new DataInputStream(new BufferedInputStream(Files.newInputStream(journal)));
    }

    private void read(Path journal) throws IOException {
        try (DataInputStream in = open(journal)) {
            Header header = Header.read(in, journal);
            boolean stateWasSaved = FilterFiles.hasContent(state)
                    && !FilterFiles.versionOf(state).equals(header.stateVersion());
            // A run on files counts only if it saved its state. Otherwise it will be done again in full.
            boolean commitsCount = header.fromPipe() || stateWasSaved;
            output = header.output();
            boolean isSameOutput = Files.isRegularFile(output)
                    && AppendedFile.identityOf(output).equals(header.outputIdentity());
            // After a power cut, the output may lack lines that were committed. Such a commit does not count.
            long outputLength = isSameOutput ? Files.size(output) : Long.MAX_VALUE;
            int type;
            while ((type = in.read()) == Journal.ENTRY || type == Journal.COMMIT) {
                if (type == Journal.ENTRY) {
                    Entry entry = Entry.read(in);
                    in.skipNBytes(entry.keyBytes());
                    entries.add(entry);
                } else if (commitsCount && entries.get(entries.size() - 1).end() <= outputLength) {
                    kept = entries.size();
                }
            }
            if (type == Journal.COPY) {
                linesInFlight = in.readAllBytes();
            }
        } catch (EOFException brokenOff) {
            // The run died while it wrote the journal, and so before it wrote the lines of that entry.
        }
    }

    /** Cuts the lines of the other entries from the output, unless that would also cut something that dedup did not write. */
    private void undoTheRest(Console console) throws IOException {
        if (kept == entries.size() || !Files.isRegularFile(output)) {
            return;
        }
        long start = entries.get(kept).start();
        if (Files.size(output) <= start) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(output.toFile(), "rw")) {
            int whole = kept;
            long ownBytes = 0;
            for (; whole < entries.size() && holds(file, entries.get(whole)); whole++) {
                ownBytes += entries.get(whole).length();
            }
            if (whole == entries.size() - 1) {
                ownBytes += bytesOfBrokenWrite(file, entries.get(whole));
            }
            if (file.length() == start + ownBytes) {
                file.setLength(start);
                file.getFD().sync();
            } else {
                // The blocks that are there whole must stay, so the state has to know their keys.
                kept = whole;
                console.say(output + " was also changed by something else, so the lines of a run that did not finish"
                        + " stay in it, and some may come twice");
            }
        }
    }

    private static boolean holds(RandomAccessFile file, Entry entry) throws IOException {
        byte[] lines = linesOf(file, entry);
        return lines.length == entry.length() && Journal.checksum(ByteBuffer.wrap(lines)) == entry.checksum();
    }

    /** How much of the last entry's lines the file has, or 0 if it has anything else in their place. */
    private int bytesOfBrokenWrite(RandomAccessFile file, Entry last) throws IOException {
        byte[] part = linesOf(file, last);
        return Arrays.equals(part, 0, part.length, linesInFlight, 0, Math.min(part.length, linesInFlight.length))
                ? part.length
                : 0;
    }

    /** What the file has in the place of an entry's lines, which is less if it ends early. */
    private static byte[] linesOf(RandomAccessFile file, Entry entry) throws IOException {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(entry.length(), file.length() - entry.start()))];
        file.seek(entry.start());
        file.readFully(bytes);
        return bytes;
    }

    private void addKeptKeys(Path journal) throws IOException {
        if (kept == 0 || !FilterFiles.hasContent(state)) {
            return;
        }
        // A window must take each key at the time when it was seen, or it would remember the key for too long.
        AtomicLong time = new AtomicLong(entries.get(0).time());
        try (MembershipFilter seen = Filters.load(state, time::get);
                DataInputStream in = open(journal)) {
            Header.read(in, journal);
            Hashing hashing = new Hashing(seen.spec());
            KeyRun keys = new KeyRun();
            for (int added = 0; added < kept; ) {
                if (in.readByte() == Journal.ENTRY) {
                    Entry entry = Entry.read(in);
                    keys.load(ByteBuffer.wrap(in.readNBytes(entry.keyBytes())).asLongBuffer());
                    time.set(entry.time());
                    hashing.add(keys, seen);
                    added++;
                }
            }
            FilterFiles.save(seen, state);
        }
    }
}
