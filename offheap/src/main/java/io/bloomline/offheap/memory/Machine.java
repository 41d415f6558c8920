package io.bloomline.offheap.memory;

import com.sun.management.OperatingSystemMXBean;
import io.bloomline.offheap.MemoryLimitException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses memory that is not there. Under overcommit the allocation would succeed, and the process be killed later. */
public final class Machine {
    /** Asking costs tens of milliseconds the first time, so small requests add up to this first. Also the margin. */
    private static final long CHECK_EVERY_BYTES = 64L << 20;

    private static final AtomicLong UNCHECKED_BYTES = new AtomicLong();

    private Machine() {}

    /** Throws {@link MemoryLimitException} unless the machine, and the container if any, has this much to spare. */
    public static void require(long bytes) {
        if (UNCHECKED_BYTES.addAndGet(bytes) < CHECK_EVERY_BYTES) {
            return;
        }
        long spare = Math.max(0, availableBytes() - CHECK_EVERY_BYTES);
        if (bytes > spare) {
            throw new MemoryLimitException("the filter needs " + describe(bytes)
                    + " of memory, but this machine or container has only " + describe(spare) + " to spare");
        }
        UNCHECKED_BYTES.set(0);
    }

    /** A size as a person would say it. */
    public static String describe(long bytes) {
        if (bytes < 1024) {
            return bytes + " bytes";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, unit), "KMGTPE".charAt(unit - 1));
    }

    private static long availableBytes() {
        // The bean's total honours a container's limit. Its free figure counts the page cache as used, so it is no
        // help.
        long limit = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        long own = linuxFigure("/proc/self/status", "RssAnon", 0);
        return Math.min(limit - own, linuxFigure("/proc/meminfo", "MemAvailable", Long.MAX_VALUE));
    }

    private static long linuxFigure(String file, String name, long elsewhere) {
        // Unlike a channel, this stream works on an interrupted thread.
        try (InputStream in = new FileInputStream(file)) {
            Matcher figure = Pattern.compile(name + ":\\s*(\\d+) kB")
                    .matcher(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1));
            return figure.find() ? Long.parseLong(figure.group(1)) * 1024 : elsewhere;
        } catch (IOException e) {
            return elsewhere;
        }
    }
}
