package io.bloomline.stress.soak;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.HotSwapFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/** A hot-swapped filter whose files differ in size, but all hold the keys that its readers ask for. */
final class Swapping implements AutoCloseable {
    private static final int READERS = 3;
    private static final int COMMON_KEYS = 2_000;
    private static final int SWAPS_PER_ROUND = 4;
    private static final List<FilterSpec> SPECS = List.of(
            FilterSpec.ofLongs(2_000, 1e-3), FilterSpec.ofLongs(300_000, 1e-2), FilterSpec.ofLongs(50_000, 1e-9));

    private final Path file;
    private final Tally tally;
    private final Queue<Exception> refusals = new ConcurrentLinkedQueue<>();
    private final HotSwapFilter follower;
    private int published;

    Swapping(Path file, Tally tally) throws IOException {
        this.file = file;
        this.tally = tally;
        publish();
        follower = HotSwapFilter.follow(file, Duration.ofMillis(20), refusals::add);
    }

    private void publish() throws IOException {
        try (BloomFilter next = BloomFilter.allocate(SPECS.get(published++ % SPECS.size()))) {
            LongStream.range(0, COMMON_KEYS).forEach(next::add);
            next.save(file);
        }
    }

    void round(Crew crew) throws InterruptedException {
        long swapsBefore = follower.swaps();
        AtomicBoolean done = new AtomicBoolean();
        List<Crew.Job> jobs = new ArrayList<>(Collections.<Crew.Job>nCopies(READERS, () -> {
            while (!done.get()) {
                tally.requirePresent(follower, ThreadLocalRandom.current().nextInt(COMMON_KEYS));
                tally.requireAllPresent(follower, 0, COMMON_KEYS);
            }
        }));
        jobs.add(() -> {
            try {
                for (int swap = 0; swap < SWAPS_PER_ROUND; swap++) {
                    publish();
                    follower.refresh();
                }
            } finally {
                done.set(true);
            }
        });
        crew.run(jobs);
        long swaps = follower.swaps() - swapsBefore;
        if (swaps < SWAPS_PER_ROUND || !refusals.isEmpty()) {
            throw new AssertionError(
                    swaps + " swaps for " + SWAPS_PER_ROUND + " good files, with failures " + refusals);
        }
        tally.swaps.add(swaps);
    }

    @Override
    public void close() {
        follower.close();
    }
}
