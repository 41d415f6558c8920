package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterStats;
import io.bloomline.batch.Stage;
import io.bloomline.offheap.chain.Schedule;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.MalformedException;
import io.bloomline.offheap.sharing.FilterFile;
import io.bloomline.offheap.window.WindowReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.agrona.concurrent.EpochClock;
import org.jspecify.annotations.Nullable;

/** A mapped window, opened for lookups alone. */
final class ReadOnlyWindow extends HashingQuery {
    private final Schedule schedule;
    private final WindowReader reader;
    private final EpochClock clock;

    private ReadOnlyWindow(Header header, Schedule schedule, WindowReader reader, EpochClock clock) {
        super(header.spec(), reader.openedUnsealed());
        this.schedule = schedule;
        this.reader = reader;
        this.clock = clock;
    }

    static ReadOnlyWindow open(Path path, @Nullable EpochClock clock) throws IOException {
        return FilterIo.reading(path, () -> {
            FilterFile file = FilterFile.open(path, FilterKind.WINDOWED);
            try {
                Header header = file.header();
                if (!header.mapped()) {
                    throw new MalformedException("it is a saved window, which no writer has mapped: load it instead");
                }
                Schedule schedule = WindowedBloomFilter.scheduleOf(header);
                WindowReader reader = new WindowReader(file, schedule);
                return new ReadOnlyWindow(
                        header,
                        schedule,
                        reader,
                        WindowClock.forStored(clock, reader.lastAdd(), header.windowMillis()));
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        });
    }

    @Override
    boolean containsHash(long hash) {
        return reader.contains(hash, WindowClock.read(clock));
    }

    @Override
    int containsHashes(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        return reader.containsAll(hashes, from, count, found, at, stage, WindowClock.read(clock));
    }

    @Override
    FilterStats stats(long maxLines) {
        return ChainFilter.statsOf(
                spec, schedule, reader.liveAt(WindowClock.read(clock)), maxLines, reader.mappedBytes());
    }

    @Override
    boolean isClosed() {
        return reader.isClosed();
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
