package io.bloomline.bench;

import io.bloomline.FilterSpec;
import io.bloomline.bench.library.Scratch;
import io.bloomline.bench.library.Subject;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.HotSwapFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The rest of a server, on another thread: it saves the timed filter, hot-swaps one, and opens and closes others. */
final class Neighbour {
    private static final long REST_MILLIS = 1000;

    private final Path saved = Scratch.newFile();
    private final Path followed = Scratch.newFile();
    private final FilterSpec spec;
    private final HotSwapFilter hotSwap;
    private final CountDownLatch stop = new CountDownLatch(1);
    private CompletableFuture<Integer> rounds = CompletableFuture.completedFuture(0);

    Neighbour(long keys) throws IOException {
        spec = FilterSpec.ofLongs(keys, 0.01);
        publish();
        hotSwap = HotSwapFilter.follow(followed);
    }

    void workOnce(Subject subject) throws IOException {
        subject.save(saved);
        publish();
        hotSwap.refresh();
        BloomFilter.openReadOnly(followed).close();
        BloomFilter.load(followed).close();
    }

    private void publish() throws IOException {
        try (BloomFilter next = BloomFilter.allocate(spec)) {
            next.add(System.nanoTime());
            next.save(followed);
        }
    }

    void start(Subject subject) {
        rounds = CompletableFuture.supplyAsync(() -> work(subject), task -> new Thread(task, "neighbour").start());
    }

    private int work(Subject subject) {
        int done = 0;
        try {
            for (; !stop.await(REST_MILLIS, TimeUnit.MILLISECONDS); done++) {
                workOnce(subject);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return done;
    }

    /** Ends the work, and returns how many rounds of it were done. A failure of the work is thrown here. */
    int finish() {
        stop.countDown();
        int done = rounds.join();
        hotSwap.close();
        return done;
    }
}
