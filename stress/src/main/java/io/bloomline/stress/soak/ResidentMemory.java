package io.bloomline.stress.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Samples of the process's resident memory. */
final class ResidentMemory {
    /** Room for the compilers and the heap to settle. */
    static final long SLACK_BYTES = 32L << 20;

    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");
    private static final long CLEANER_MILLIS = 200;

    private ResidentMemory() {}

    /** Measures after a collection, since that is when closed filters give their memory back. */
    static long sample() throws IOException, InterruptedException {
        System.gc();
        Thread.sleep(CLEANER_MILLIS);
        trimNativeHeap();
        Matcher figure = RESIDENT.matcher(Files.exists(STATUS) ? Files.readString(STATUS) : "");
        if (!figure.find()) {
            throw new IOException("the soak needs Linux, where " + STATUS + " gives the resident memory");
        }
        return Long.parseLong(figure.group(1)) * 1024;
    }

    /** The C library keeps freed pages in each thread's arena, where they would look like a slow leak. */
    private static void trimNativeHeap() {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "systemTrimNativeHeap",
                            null,
                            null);
        } catch (JMException e) {
            System.out.println("This JVM cannot trim its native heap, so the figure includes freed memory: " + e);
        }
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
}
