package io.bloomline.offheap;

import io.bloomline.MembershipFilter;
import io.bloomline.offheap.file.FilterFile;
import io.bloomline.offheap.file.Snapshot;
import io.bloomline.offheap.file.SnapshotReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.agrona.concurrent.SystemEpochClock;

/** Reads a filter of whichever kind a file holds. A windowed filter gets the system clock. */
public final class Filters {
    private Filters() {}

    /**
     * Reads and verifies a file into private memory.
     *
     * @throws FilterFormatException if it is not a whole, undamaged filter
     */
    public static MembershipFilter load(Path file) throws IOException {
        return of(SnapshotReader.load(file, null));
    }

    /** Reads and verifies one filter into private memory, and leaves the stream open just past it. */
    public static MembershipFilter readFrom(InputStream in) throws IOException {
        return of(SnapshotReader.read(in, null));
    }

    /** Whether the file now carries a seal, which this does not verify. False while it has a writer, or if one died. */
    public static boolean isSealed(Path file) throws IOException {
        return FilterFile.isSealed(file);
    }

    private static MembershipFilter of(Snapshot snapshot) throws FilterFormatException {
        return switch (snapshot.header().kind()) {
            case PLAIN -> BloomFilter.of(snapshot);
            case COUNTING -> CountingBloomFilter.of(snapshot);
            case GROWING -> GrowingBloomFilter.of(snapshot);
            case WINDOWED -> WindowedBloomFilter.of(snapshot, SystemEpochClock.INSTANCE);
        };
    }
}
