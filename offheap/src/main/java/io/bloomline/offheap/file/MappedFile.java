package io.bloomline.offheap.file;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.memory.InFlight;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.offheap.memory.Reclaimer;
import io.bloomline.spec.Specs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/*
 * The seal must never describe a body that has changed since. A writer verifies the body, joins the file's writers,
 * and lifts the seal on the disk before it writes. On closing it waits for its own writes in flight and leaves the
 * writers. If it was the last, it seals the file while new writers are shut out.
 *
 * An application can drop this process's lock unawares, by opening and closing the file with its own code. So a
 * thread keeps renewing the lock, and each write reads the seal before and after. Whoever takes this writer for gone
 * leaves the seal other than OPEN, and marks it before reading the body: either a sealer sums the write, or the write
 * sees the mark. The writer then reclaims the file or, if it has been replaced, refuses every further write.
 */

/** A plain filter's file, mapped for writing. */
public final class MappedFile {
    private static final long WRITE_TOKEN = 1;
    private static final long DRAIN_PAUSE_NANOS = 50_000;

    private final Path realPath;
    private final FilterFile file;
    private final Memory body;
    private final Seal seal;
    private final InFlight writes = new InFlight();
    private final Thread keeper;
    private volatile boolean closing;
    private volatile boolean replaced;

    private MappedFile(Path realPath, FilterFile file) throws IOException {
        this.realPath = realPath;
        this.file = file;
        body = file.mapBody(MapMode.READ_WRITE);
        seal = new Seal(file);
        keeper = new Thread(this::keepClaim, "bloomline-writer-" + realPath.getFileName());
        keeper.setDaemon(true);
    }

    /** Maps a file for lookups alone. That takes no lock, and keeps no descriptor. */
    public static Snapshot mapReadOnly(Path path, boolean verify) throws IOException {
        Reclaimer.collectPile();
        return FilterFile.use(path, FilterKind.PLAIN, false, file -> {
            Memory body = file.mapBody(MapMode.READ_ONLY);
            long seal = verify ? file.verifyIfSealed(body::checksumMapped) : file.seal();
            return new Snapshot(file.header(), List.of(body), List.of(), seal);
        });
    }

    /** Creates the file if there is none, and opens it. */
    public static Opened openOrCreate(Path path, FilterSpec spec) throws IOException {
        Header header = Header.ofPlain(spec);
        boolean created =
                AtomicFile.createIfAbsent(path, header.fileBytes(), out -> SnapshotWriter.writeEmpty(out, header));
        return open(path, spec, created);
    }

    /** Opens the file for writing, provided that it was made from the given spec, if one is given. */
    public static Opened open(Path path, @Nullable FilterSpec spec) throws IOException {
        return open(path, spec, false);
    }

    private static Opened open(Path path, @Nullable FilterSpec spec, boolean hasItsBlocks) throws IOException {
        Reclaimer.collectPile();
        Optional<Opened> opened = Optional.empty();
        while (opened.isEmpty()) {
            opened = FilterFile.use(path, FilterKind.PLAIN, true, file -> {
                List<String> differences = spec == null
                        ? List.of()
                        : Specs.requestDifferences(spec, file.header().spec());
                if (!differences.isEmpty()) {
                    throw new IllegalArgumentException(
                            "the spec differs from that of " + path + ": " + String.join(", ", differences));
                }
                Holes holes = new Holes(file);
                long sealFound = file.verifyIfSealed(holes::checksumBody);
                if (!hasItsBlocks) {
                    fill(holes, path);
                }
                return join(path.toRealPath(), file, sealFound);
            });
        }
        return opened.get();
    }

    private static void fill(Holes holes, Path path) throws IOException {
        try {
            holes.fill();
        } catch (IOException e) {
            throw Draft.naming(path, e);
        }
    }

    /** Returns nothing if the file was replaced before this writer counted as one. */
    private static Optional<Opened> join(Path realPath, FilterFile file, long sealFound) throws IOException {
        file.shared.locks.join();
        boolean joined = false;
        try {
            if (!file.shared.isAt(realPath)) {
                return Optional.empty();
            }
            MappedFile mapped = new MappedFile(realPath, file);
            if (!mapped.seal.isOpen()) {
                mapped.seal.lift();
                mapped.seal.open();
            }
            mapped.keeper.start();
            file.shared.retain();
            joined = true;
            Snapshot snapshot = new Snapshot(file.header(), List.of(mapped.body), List.of(), sealFound);
            return Optional.of(new Opened(snapshot, mapped));
        } finally {
            if (!joined) {
                file.shared.locks.leave();
            }
        }
    }

    /**
     * Starts a write to the body, and returns the ticket for {@link #endWrite}. Lock-free, unless another process has
     * touched the seal.
     */
    public int beginWrite() {
        int ticket = writes.enter(WRITE_TOKEN);
        boolean begun = false;
        try {
            if (closing) {
                throw new IllegalStateException("the filter is closed");
            }
            requireClaim();
            begun = true;
            return ticket;
        } finally {
            if (!begun) {
                writes.leave(ticket);
            }
        }
    }

    public void endWrite(int ticket) {
        try {
            requireClaim();
        } finally {
            writes.leave(ticket);
        }
    }

    private void requireClaim() {
        if (replaced || !seal.isOpen()) {
            reclaim();
            if (replaced) {
                throw new IllegalStateException(lostFile().getMessage());
            }
        }
    }

    private synchronized void reclaim() {
        if (replaced || seal.isOpen()) {
            return;
        }
        try {
            replaced = FileWork.uninterrupted(() -> {
                if (!file.isUnchanged()) {
                    return true;
                }
                seal.lift();
                file.shared.locks.renew();
                if (file.shared.isReplacedAt(realPath)) {
                    return true;
                }
                seal.open();
                return false;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes no call that an interrupt could turn into the closing of a channel. */
    private void keepClaim() {
        while (!closing && !replaced) {
            try {
                file.shared.locks.renew();
                if (file.shared.isReplacedAt(realPath)) {
                    markReplaced();
                } else if (Files.size(realPath) == file.header().fileBytes()) {
                    // Reading the seal of a file that is cut short would be a fault.
                    reclaim();
                }
            } catch (IOException | UncheckedIOException e) {
                // The path is empty or out of reach for now. Writes do their own checking.
            }
            Thread.interrupted();
            LockSupport.parkNanos(RollCall.ANSWER_NANOS);
        }
    }

    private synchronized void markReplaced() {
        replaced = true;
    }

    private IOException lostFile() {
        return new FileSystemException(
                realPath.toString(),
                null,
                "it was replaced, moved or deleted while mapped for writing, so that path lacks this filter's adds");
    }

    public void force() {
        body.forceMapped();
        try {
            if (replaced || !file.shared.isAt(realPath)) {
                throw lostFile();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Call once. */
    public void close() throws IOException {
        closing = true;
        LockSupport.unpark(keeper);
        FileWork.uninterrupted(() -> {
            while (keeper.isAlive() || writes.snapshot().length > 0) {
                LockSupport.parkNanos(DRAIN_PAUSE_NANOS);
            }
            try (SharedFile shared = file.shared) {
                boolean intact;
                boolean lost;
                try {
                    body.forceMapped();
                    intact = file.isUnchanged();
                    // Asked while still a writer: a save may rightly follow the leaving.
                    lost = replaced || !intact || shared.isReplacedAt(realPath);
                } finally {
                    shared.locks.leave();
                }
                if (intact) {
                    shared.locks.inTurn(() -> shared.locks.ifNoWriters(() -> seal.sealOver(body)));
                }
                if (lost) {
                    throw lostFile();
                }
                return true;
            }
        });
    }

    /** What a writer gets: the filter as it found it, and the means to write it. */
    public record Opened(Snapshot snapshot, MappedFile file) {}
}
