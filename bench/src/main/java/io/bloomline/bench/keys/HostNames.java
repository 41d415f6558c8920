package io.bloomline.bench.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Turns a list of host names into as many distinct ones as a filter needs. The names are only ever hashed. */
public record HostNames(List<String> names) {
    /** For long keys, which need no names. */
    public static final HostNames NONE = new HostNames(List.of());

    private static final int SYNTHETIC_NAMES = 15_000;
    private static final List<String> ENDINGS = List.of(".com", ".com", ".net", ".org", ".io", ".co.uk");

    /** Reads the last word of each line, so a plain list and a hosts file both serve. {@code #} starts a comment. */
    public static HostNames read(Path file) throws IOException {
        List<String> names = new String(Files.readAllBytes(file), UTF_8)
                .lines()
                .map(line -> line.replaceFirst("#.*", "").strip().replaceFirst(".*\\s", ""))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no host names");
        }
        return new HostNames(names);
    }

    /** Random names of one to three labels and an ending. */
    public static HostNames synthetic() {
        SplittableRandom random = new SplittableRandom(1);
        Set<String> names = new LinkedHashSet<>();
        while (names.size() < SYNTHETIC_NAMES) {
            List<String> labels = new ArrayList<>();
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                int length = random.nextInt(3, 12);
                labels.add(new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length));
            }
            names.add(String.join(".", labels) + ENDINGS.get(random.nextInt(ENDINGS.size())));
        }
        return new HostNames(List.copyOf(names));
    }

    /** A listed name behind a short label, which makes it distinct for each id. */
    public String name(long id) {
        return Long.toString(id / names.size(), Character.MAX_RADIX) + '.' + names.get((int) (id % names.size()));
    }
}
