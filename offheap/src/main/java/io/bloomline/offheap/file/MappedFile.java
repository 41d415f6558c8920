package io.bloomline.offheap.file;

import io.bloomline.offheap.memory.InFlight;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.offheap.memory.Reclaimer;
import io.bloomline.sizing.Plan;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/*
 * The seal must never describe a body that has changed since. A writer joins the file's writers, verifies the body,
 * and lifts the seal on the disk before it writes. On closing it waits for its own writes in flight and leaves the
 * writers. If it was the last, it seals the file while new writers are shut out.
 *
 * An application can drop this process's lock unawares, by opening and closing the file with its own code. So each
 * write also reads the seal before and after, and lifts it again if need be. The sealer marks the seal before it
 * reads the body, and seals only if the mark is still there: either it sums the write, or the write sees the mark.
 */

/** A plain filter's file, mapped for writing. */
public final class MappedFile {
    private static final long WRITE_TOKEN = 1;
    private static final long DRAIN_PAUSE_NANOS = 50_000;

    private final SharedFile shared;
    private final Memory body;
    private final Memory seal;
    private final InFlight writes = new InFlight();
    private volatile boolean closing;

    private MappedFile(FilterFile file) throws IOException {
        Header header = file.header();
        body = Memory.map(
                file.shared.writable(), MapMode.READ_WRITE, FormatDescriptor.HEADER_BYTES, header.bodyBytes());
        seal = Memory.map(file.shared.writable(), MapMode.READ_WRITE, header.sealOffset(), FormatDescriptor.SEAL_BYTES);
        shared = file.shared;
    }

    /** Maps a file for lookups alone. That takes no lock, and keeps no descriptor. */
    public static Snapshot mapReadOnly(Path path, boolean verify) throws IOException {
        Reclaimer.collectPile();
        return FilterFile.use(path, FilterKind.PLAIN, false, file -> {
            Memory body = Memory.map(
                    file.shared.readable(),
                    MapMode.READ_ONLY,
                    FormatDescriptor.HEADER_BYTES,
                    file.header().bodyBytes());
            return snapshotOf(file, body, verify);
        });
    }

    /** Creates the file if there is none, and opens it. */
    public static Opened openOrCreate(Path path, Plan spec) throws IOException {
        Header header = Header.ofArray(FilterKind.PLAIN, spec);
        AtomicFile.createIfAbsent(path, out -> {
            // Finding out by filling the disk would take long, and starve its other users.
            long free =
                    Files.getFileStore(path.toAbsolutePath().resolveSibling("")).getUsableSpace();
            if (free < header.fileBytes()) {
                throw new FileSystemException(
                        path.toString(),
                        null,
                        "it needs " + header.fileBytes() + " bytes, and the disk has " + free + " free");
            }
            SnapshotWriter.writeEmpty(out, header);
        });
        return open(path, spec);
    }

    /** Opens the file for writing, provided that it was made from the given spec, if one is given. */
    public static Opened open(Path path, @Nullable Plan spec) throws IOException {
        Reclaimer.collectPile();
        Optional<Opened> opened = Optional.empty();
        while (opened.isEmpty()) {
            opened = FilterFile.use(path, FilterKind.PLAIN, true, file -> {
                List<String> differences = spec == null
                        ? List.of()
                        : spec.requestDifferences(file.header().spec());
                if (!differences.isEmpty()) {
                    throw new IllegalArgumentException(
                            "the spec differs from that of " + path + ": " + String.join(", ", differences));
                }
                return join(path, file);
            });
        }
        return opened.get();
    }

    /** Returns nothing if the file was replaced before this writer counted as one. */
    private static Optional<Opened> join(Path path, FilterFile file) throws IOException {
        file.shared.locks.join();
        boolean joined = false;
        try {
            if (!file.shared.isAt(path)) {
                return Optional.empty();
            }
            MappedFile mapped = new MappedFile(file);
            Snapshot snapshot = snapshotOf(file, mapped.body, true);
            // Even if it is lifted already: whoever lifted it may not have forced it yet.
            mapped.liftSeal();
            file.shared.retain();
            joined = true;
            return Optional.of(new Opened(snapshot, mapped));
        } finally {
            if (!joined) {
                file.shared.locks.leave();
            }
        }
    }

    private static Snapshot snapshotOf(FilterFile file, Memory body, boolean verify) throws IOException {
        boolean sealed = !FormatDescriptor.isLifted(file.seal()) && (!verify || file.verify(body::checksumMapped));
        return new Snapshot(file.header(), List.of(body), List.of(), !sealed);
    }

    /** Starts a write to the body, and returns the ticket for {@link #endWrite}. Lock-free. */
    public int beginWrite() {
        int ticket = writes.enter(WRITE_TOKEN);
        boolean begun = false;
        try {
            if (closing) {
                throw new IllegalStateException("the filter is closed");
            }
            keepSealLifted();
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
            keepSealLifted();
        } finally {
            writes.leave(ticket);
        }
    }

    private void keepSealLifted() {
        if (UnsafeApi.getLongVolatile(null, seal.addressOf(0)) != FormatDescriptor.OPEN) {
            liftSeal();
        }
        Reference.reachabilityFence(this);
    }

    private void liftSeal() {
        UnsafeApi.putLongVolatile(null, seal.addressOf(0), FormatDescriptor.OPEN);
        seal.forceMapped();
    }

    public void force() {
        body.forceMapped();
    }

    /** Call once. */
    public void close() throws IOException {
        closing = true;
        FileWork.uninterrupted(() -> {
            while (writes.snapshot().length > 0) {
                LockSupport.parkNanos(DRAIN_PAUSE_NANOS);
            }
            try (shared) {
                try {
                    body.forceMapped();
                } finally {
                    shared.locks.leave();
                }
                return shared.locks.ifNoWriters(this::putSeal);
            }
        });
    }

    private boolean putSeal() {
        long mark = FormatDescriptor.shutting(ThreadLocalRandom.current().nextInt());
        if (!FormatDescriptor.isLifted(UnsafeApi.getLongVolatile(null, seal.addressOf(0)))) {
            // Another writer left at the same time, and has sealed it.
            return true;
        }
        UnsafeApi.putLongVolatile(null, seal.addressOf(0), mark);
        // Other processes may have written since this one's own force.
        body.forceMapped();
        long sealed = FormatDescriptor.sealOf(body.checksumMapped());
        boolean undisturbed = UnsafeApi.compareAndSetLong(null, seal.addressOf(0), mark, sealed);
        seal.forceMapped();
        return undisturbed;
    }

    /** What a writer gets: the filter as it found it, and the means to write it. */
    public record Opened(Snapshot snapshot, MappedFile file) {}
}
