package io.bloomline.stress.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Samples the process's resident memory as it is, with no collection or trim beforehand. */
final class ResidentMemory {
    /** Room for the compilers and the heap to settle. */
    static final long SLACK_BYTES = 32L << 20;

    private static final int SAMPLES = 20;
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

    private ResidentMemory() {}

    private static long sample() throws IOException {
        Matcher figure = RESIDENT.matcher(Files.exists(STATUS) ? Files.readString(STATUS) : "");
        if (!figure.find()) {
            throw new IOException("the soak needs Linux, where " + STATUS + " gives the resident memory");
        }
        return Long.parseLong(figure.group(1)) * 1024;
    }

    /** Works for so long, prints its progress with each sample, and fails if the samples grow. */
    static void watch(Duration duration, Work work, Tally tally) throws IOException, InterruptedException {
        List<Long> resident = new ArrayList<>();
        long start = System.nanoTime();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            do {
                work.run();
            } while (System.nanoTime() - start < duration.toNanos() / SAMPLES * sample);
            long bytes = sample();
            resident.add(bytes);
            System.out.printf(
                    Locale.ROOT,
                    "%5d s %5d MiB resident, %s%n",
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
                    bytes >> 20,
                    tally);
        }
        long growth = growth(resident);
        String trend =
                String.format(Locale.ROOT, "resident memory changed by %+.1f MiB after warm-up", growth / 0x1p20);
        if (growth > SLACK_BYTES) {
            throw new AssertionError(trend);
        }
        System.out.println("Passed: no false negative, no key won twice, and " + trend);
    }

    /** From the median of the second quarter to that of the last. The first quarter is warm-up. */
    static long growth(List<Long> samples) {
        int quarter = samples.size() / 4;
        return median(samples.subList(samples.size() - quarter, samples.size()))
                - median(samples.subList(quarter, 2 * quarter));
    }

    private static long median(List<Long> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }

    interface Work {
        void run() throws IOException, InterruptedException;
    }
}
