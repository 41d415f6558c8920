package io.bloomline.stress.soak;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.IoUtil;

/** Takes every kind of filter through round after round. It fails on a false negative, two winners or a leak. */
public final class Soak {
    private static final int SAMPLES = 20;
    private static final double RATE = 1e-12;
    private static final FilterSpec FIXED = FilterSpec.ofLongs(Round.KEYS, RATE);
    private static final FilterSpec ONE_LINE_A_KEY = FilterSpec.ofLongs(Round.KEYS, 1e-3);
    private static final FilterSpec CLASSIC = FilterSpec.classic(KeyType.LONG, 40L * Round.KEYS, 16);

    /** Grows ten times in a round. */
    private static final FilterSpec SEEDLING = FilterSpec.ofLongs(Round.KEYS / 1024, RATE);

    /** The window's clock is the latest key, so a round's keys all outlast it, and it spans four slices. */
    private static final Duration WINDOW = Duration.ofMillis(Round.KEYS);

    /** Just at the real load, so that some generations end by filling up and others by time. */
    private static final FilterSpec WINDOW_LOAD = FilterSpec.ofLongs(Round.KEYS * 98L / 100, RATE);

    /** Windows and followers live this many cycles, so that they reuse their memory many times before a close. */
    private static final int LONG_LIFE_CYCLES = 50;

    private final Crew crew;
    private final Path folder;
    private final Tally tally = new Tally();
    private final AtomicLong eventTime = new AtomicLong();
    private long nextKey;
    private long cycles;
    private MembershipFilter window = newWindow();
    private Swapping swapping;

    private Soak(Crew crew, Path folder) throws IOException {
        this.crew = crew;
        this.folder = folder;
        swapping = newSwapping();
    }

    /** Prints its progress, and returns whether all was well. */
    public static boolean run(Duration duration) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("bloomline-soak");
        try (Crew crew = new Crew()) {
            new Soak(crew, folder).runFor(duration);
            return true;
        } catch (AssertionError e) {
            System.out.println("The soak FAILED: " + e.getMessage());
            e.printStackTrace();
            return false;
        } finally {
            IoUtil.delete(folder.toFile(), true);
        }
    }

    private void runFor(Duration duration) throws IOException, InterruptedException {
        List<Long> resident = new ArrayList<>();
        long start = System.nanoTime();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            do {
                cycle();
            } while (System.nanoTime() - start < duration.toNanos() / SAMPLES * sample);
            long bytes = ResidentMemory.sample();
            resident.add(bytes);
            System.out.printf(
                    Locale.ROOT,
                    "%5d s %5d MiB resident, %s%n",
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
                    bytes >> 20,
                    tally);
        }
        swapping.close();
        window.close();
        long growth = ResidentMemory.growth(resident);
        String trend =
                String.format(Locale.ROOT, "resident memory changed by %+.1f MiB after warm-up", growth / 0x1p20);
        if (growth > ResidentMemory.SLACK_BYTES) {
            throw new AssertionError(trend);
        }
        System.out.println("The soak passed: no false negative, no key won twice, and " + trend);
    }

    private void cycle() throws IOException, InterruptedException {
        fill(BloomFilter.allocate(FIXED)).closeUnderLoad(crew);
        fill(BloomFilter.allocate(ONE_LINE_A_KEY)).closeUnderLoad(crew);
        fill(BloomFilter.allocate(CLASSIC)).closeUnderLoad(crew);
        fill(CountingBloomFilter.allocate(FIXED)).closeUnderLoad(crew);
        fill(GrowingBloomFilter.allocate(SEEDLING)).closeUnderLoad(crew);
        mappedRound();
        swapping.round(crew);
        // The clock leapt over the other kinds' keys, so the first round starts after an idle spell, and the second
        // does not.
        fill(window);
        Round latest = fill(window);
        if (++cycles % LONG_LIFE_CYCLES == 0) {
            latest.closeUnderLoad(crew);
            window = newWindow();
            swapping.close();
            swapping = newSwapping();
        }
    }

    private void mappedRound() throws IOException, InterruptedException {
        Path file = folder.resolve("mapped.bloom");
        long firstKey = nextKey;
        fill(BloomFilter.openOrCreate(file, FIXED)).closeUnderLoad(crew);
        try (MembershipQuery reopened = BloomFilter.openReadOnly(file)) {
            if (reopened.openedUnsealed()) {
                throw new AssertionError("a closed filter left its file unsealed");
            }
            tally.requireAllPresent(reopened, firstKey, Round.KEYS);
        }
        Files.delete(file);
    }

    private Round fill(MembershipFilter filter) throws InterruptedException {
        Round round = new Round(filter, nextKey, tally);
        nextKey += Round.KEYS;
        Path file = folder.resolve("saved.bloom");
        if (filter == window) {
            round.fill(
                    crew,
                    file,
                    saved -> WindowedBloomFilter.load(saved, eventTime::get),
                    key -> eventTime.accumulateAndGet(key, Math::max));
        } else {
            round.fill(crew, file, Filters::load, key -> {});
        }
        return round;
    }

    private MembershipFilter newWindow() {
        return WindowedBloomFilter.allocate(WINDOW_LOAD, WINDOW, eventTime::get);
    }

    private Swapping newSwapping() throws IOException {
        return new Swapping(folder.resolve("followed.bloom"), tally);
    }
}
