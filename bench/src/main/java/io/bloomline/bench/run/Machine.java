package io.bloomline.bench.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Describes this machine, with as much as its system tells. */
final class Machine {
    private static final String CPU_INFO = "/proc/cpuinfo";

    private Machine() {}

    static String describe() {
        return Runtime.getRuntime().availableProcessors() + " cores of "
                + find(CPU_INFO, "model name\\s*: (.*\\S)").orElse(System.getProperty("os.arch"))
                + find(CPU_INFO, "cpu family\\s*: (\\d+)")
                        .map(family -> " (CPU family " + family + ")")
                        .orElse("")
                + find("/sys/devices/system/cpu/cpu0/cache/index3/size", "(\\d+)K")
                        .map(size -> ", " + Long.parseLong(size) / 1024 + " MiB of L3 cache")
                        .orElse("")
                + ", " + System.getProperty("os.name")
                + find(CPU_INFO, "\\b(hypervisor)\\b").map(flag -> " in a VM").orElse("")
                + find("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(\\w+)]")
                        .map(setting -> ", transparent huge pages set to " + setting)
                        .orElse("");
    }

    private static Optional<String> find(String file, String regex) {
        try {
            return Pattern.compile(regex)
                    .matcher(Files.readString(Path.of(file)))
                    .results()
                    .findFirst()
                    .map(match -> match.group(1));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
