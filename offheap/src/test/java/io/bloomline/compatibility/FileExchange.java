package io.bloomline.compatibility;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * One side of an exchange of files between two releases. .ci/compatibility runs this source with the jars of each, so it
 * uses only what release 1.0 has. The arguments are a step and a folder.
 */
final class FileExchange {
    private static final int KEYS = 20_000;
    private static final FilterSpec LONGS = FilterSpec.ofLongs(KEYS, 0.01);
    private static final FilterSpec TEXT = FilterSpec.ofBytes(KEYS, 1e-6);
    private static final Duration WINDOW = Duration.ofHours(1);

    private FileExchange() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[1]));
        switch (args[0]) {
            case "write" -> write(folder);
            case "write-stuck" -> writeStuck(folder);
            case "read" -> read(folder);
            case "refuse" -> refuse(folder);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void write(Path folder) throws IOException {
        for (FilterSpec spec : List.of(LONGS, TEXT)) {
            String type = spec.keyType() + ".bloom";
            FilterSpec small = spec == LONGS ? FilterSpec.ofLongs(10, 0.01) : FilterSpec.ofBytes(10, 1e-6);
            fill(BloomFilter.allocate(spec)).save(folder.resolve("plain-" + type));
            fill(BloomFilter.allocate(spec.compact().withSeed(7))).save(folder.resolve("plain-compact-" + type));
            fill(CountingBloomFilter.allocate(spec)).save(folder.resolve("counting-" + type));
            fill(GrowingBloomFilter.allocate(small)).save(folder.resolve("growing-" + type));
            fill(WindowedBloomFilter.allocate(spec, WINDOW)).save(folder.resolve("windowed-" + type));
        }
        fill(BloomFilter.openOrCreate(folder.resolve("writer-died.bloom"), LONGS));
        Runtime.getRuntime().halt(0);
    }

    /** States that only 1.0 gets into: counters stuck at 15, and a window that one wrong time has stopped. */
    private static void writeStuck(Path folder) throws IOException {
        CountingBloomFilter counting = CountingBloomFilter.allocate(LONGS);
        for (int i = 0; i < 20; i++) {
            fill(counting);
        }
        counting.save(folder.resolve("stuck-counters.bloom"));
        AtomicLong clock =
                new AtomicLong(System.currentTimeMillis() + Duration.ofDays(1).toMillis());
        WindowedBloomFilter window = WindowedBloomFilter.allocate(LONGS, WINDOW, clock::get);
        window.add(-1);
        clock.set(System.currentTimeMillis());
        fill(window).save(folder.resolve("stuck-window.bloom"));
    }

    private static void read(Path folder) throws IOException {
        for (Path file : filesIn(folder)) {
            try (MembershipFilter filter = Filters.load(file)) {
                boolean longs = filter.spec().keyType() == KeyType.LONG;
                for (int key = 0; key < KEYS; key++) {
                    if (!(longs ? filter.mightContain(key) : filter.mightContain(textOf(key)))) {
                        throw new AssertionError(file + " has lost key " + key);
                    }
                }
                fill(filter);
            }
        }
        BloomFilter.openReadWrite(folder.resolve("writer-died.bloom")).close();
    }

    private static void refuse(Path folder) throws IOException {
        for (Path file : filesIn(folder)) {
            try {
                Filters.load(file);
                throw new AssertionError(file + " was not refused");
            } catch (FilterFormatException e) {
                if (!e.getMessage().matches(".*unknown (kind|layout|hash|key type) \\d+")) {
                    throw new AssertionError("the refusal does not name what is new", e);
                }
            }
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files =
                    entries.filter(file -> file.toString().endsWith(".bloom")).toList();
            if (files.isEmpty()) {
                throw new AssertionError(folder + " holds no filters");
            }
            return files;
        }
    }

    private static MembershipFilter fill(MembershipFilter filter) {
        for (int key = 0; key < KEYS; key++) {
            if (filter.spec().keyType() == KeyType.LONG) {
                filter.add(key);
            } else {
                filter.add(textOf(key));
            }
        }
        return filter;
    }

    private static String textOf(int key) {
        return "M\u00fcller-" + key;
    }
}
