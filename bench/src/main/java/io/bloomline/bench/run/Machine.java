package io.bloomline.bench.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes this machine, with as much as its system tells. */
final class Machine {
    private static final String CPU_INFO = "/proc/cpuinfo";

    private Machine() {}

    static String describe() {
        return Runtime.getRuntime().availableProcessors() + " cores"
                + find(CPU_INFO, "model name\\s*: (.*\\S)", " of %s")
                + find(CPU_INFO, "cpu family\\s*: (\\d+)", " (CPU family %s)")
                + find("/sys/devices/system/cpu/cpu0/cache/index3/size", "(\\d+)K", ", %s KiB of L3 cache")
                + ", " + System.getProperty("os.name")
                + find(CPU_INFO, "\\b(hypervisor)\\b", " in a VM")
                + find(
                        "/sys/kernel/mm/transparent_hugepage/enabled",
                        "\\[(\\w+)]",
                        ", transparent huge pages set to %s");
    }

    /** Returns the phrase with the regex's group in it, or nothing if the file does not tell. */
    private static String find(String file, String regex, String phrase) {
        try {
            Matcher found = Pattern.compile(regex).matcher(Files.readString(Path.of(file)));
            return found.find() ? phrase.formatted(found.group(1)) : "";
        } catch (IOException notLinux) {
            return "";
        }
    }
}
