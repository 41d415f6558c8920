package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MeteredFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Every kind of filter that the contract suite runs over. */
enum Kind {
    PLAIN,
    FAST,
    SINGLE_WRITER,
    SINGLE_WRITER_FAST,
    CLASSIC,
    MAPPED,
    MAPPED_FAST,
    METERED,
    COUNTING,
    GROWING,
    GROWING_FAST,
    WINDOWED,
    WINDOWED_FAST,
    MAPPED_WINDOW;

    boolean grows() {
        return this == GROWING || this == GROWING_FAST;
    }

    boolean hasGenerations() {
        return grows() || this == WINDOWED || this == WINDOWED_FAST || this == MAPPED_WINDOW;
    }

    /** Creates a filter for so many keys. A growing one starts at an eighth of them, so that it has to grow. */
    MembershipFilter create(KeyType type, long keys, double rate) throws IOException {
        long planned = grows() ? Math.max(1, keys / 8) : keys;
        FilterSpec usual = type == KeyType.LONG ? FilterSpec.ofLongs(planned, rate) : FilterSpec.ofBytes(planned, rate);
        FilterSpec spec = name().endsWith("FAST") ? usual.fast() : usual;
        return switch (this) {
            case PLAIN, FAST -> BloomFilter.allocate(spec);
            case SINGLE_WRITER, SINGLE_WRITER_FAST -> BloomFilter.allocateSingleWriter(spec);
            case CLASSIC -> {
                int hashes = (int) Math.ceil(-Math.log(rate) / Math.log(2));
                yield BloomFilter.allocate(FilterSpec.classic(type, (long) (keys * hashes / Math.log(2)) + 1, hashes));
            }
            case MAPPED, MAPPED_FAST -> BloomFilter.openOrCreate(temporaryFile(), spec);
            case METERED -> MeteredFilter.wrap(BloomFilter.allocate(spec));
            case COUNTING -> CountingBloomFilter.allocate(spec);
            case GROWING, GROWING_FAST -> GrowingBloomFilter.allocate(spec);
            case WINDOWED, WINDOWED_FAST -> WindowedBloomFilter.allocate(spec, Duration.ofDays(1));
            case MAPPED_WINDOW ->
                WindowedBloomFilter.builder(spec, Duration.ofDays(1)).openOrCreate(temporaryFile());
        };
    }

    private static Path temporaryFile() throws IOException {
        Path file = Files.createTempDirectory("bloomline").resolve("mapped.bloom");
        file.getParent().toFile().deleteOnExit();
        file.toFile().deleteOnExit();
        return file;
    }
}
