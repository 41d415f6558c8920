package io.bloomline.cli.simulator;

import io.bloomline.FilterSpec;
import io.bloomline.cli.simulator.Answer.Verdict;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.sizing.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One real filter, beside the exact record that explains its answers. Not thread-safe. */
final class Simulation implements AutoCloseable {
    /** Several times what the largest filter can usefully hold. */
    static final int MAX_KEYS = 100_000;

    static final int MAX_KEY_LENGTH = 200;

    /** A rate of 1% is measured to about 3% of itself, in a few milliseconds. */
    private static final int PROBES = 100_000;

    /** The first half of every probe. No UTF-8 holds a byte of 0xFF, so no probe is a key that was added. */
    private static final long NEVER_TEXT = -1;

    private static final int MAX_GUESSES = 1_000_000;
    private static final int CURVE_STEPS = 120;

    private final FilterSpec spec;
    private final BloomFilter filter;
    private final BitFinder finder;
    private final ExactSet added = new ExactSet();
    private final @Nullable String[] suppliers;
    private long lastPoured;
    private long lastGuess;
    private long nextProbe;

    Simulation(FilterSpec spec) {
        this.spec = spec;
        filter = BloomFilter.allocate(spec);
        finder = new BitFinder(spec);
        suppliers = new String[Math.toIntExact(spec.bits())];
    }

    Answer lookUp(String typed) {
        String key = keyOf(typed);
        List<Answer.Bit> bits = Arrays.stream(finder.bitsOf(key))
                .mapToObj(index -> new Answer.Bit(index, suppliers[index]))
                .toList();
        return new Answer(key, verdictOn(key), bits);
    }

    Answer add(String typed) {
        Answer before = lookUp(typed);
        if (before.verdict() != Verdict.PRESENT) {
            requireRoomFor(1);
            insert(before.key());
        }
        return before;
    }

    /** Adds exactly so many new keys, from the series key-1, key-2 and so on. */
    void pour(int count) {
        Limits.requireRange("count", count, 1, MAX_KEYS);
        requireRoomFor(count);
        int goal = added.size() + count;
        while (added.size() < goal) {
            insert("key-" + ++lastPoured);
        }
    }

    /** Tries keys that were never added until the filter takes one for present. Each call finds another. */
    Answer findFalsePositive() {
        for (int tried = 0; tried < MAX_GUESSES; tried++) {
            String guess = "stranger-" + ++lastGuess;
            if (verdictOn(guess) == Verdict.FALSE_POSITIVE) {
                return lookUp(guess);
            }
        }
        throw new IllegalArgumentException("no false positive among a million tries: add more keys first");
    }

    State state() throws IOException {
        StringBuilder bits = new StringBuilder();
        filter.dumpBits(bits);
        return new State(
                bits.toString(),
                spec.isClassic(),
                added.size(),
                spec.expectedKeys(),
                filter.stats(),
                PROBES,
                countFalsePositives(),
                spec.falsePositiveRateAt(added.size()),
                curve(),
                spec.sizeInBytes(),
                added.sizeInBytes());
    }

    @Override
    public void close() {
        filter.close();
    }

    private Verdict verdictOn(String key) {
        if (filter.mightContain(key)) {
            return added.contains(key) ? Verdict.PRESENT : Verdict.FALSE_POSITIVE;
        }
        if (added.contains(key)) {
            throw new IllegalStateException("false negative for " + key);
        }
        return Verdict.DEFINITELY_ABSENT;
    }

    private void insert(String key) {
        added.add(key);
        if (filter.add(key)) {
            for (int index : finder.bitsOf(key)) {
                if (suppliers[index] == null) {
                    suppliers[index] = key;
                }
            }
        }
    }

    /** Each measurement takes fresh probes, so that no run of luck tilts the whole plot. */
    private int countFalsePositives() {
        int hits = 0;
        for (int i = 0; i < PROBES; i++) {
            hits += filter.mightContain(NEVER_TEXT, nextProbe++) ? 1 : 0;
        }
        return hits;
    }

    /** The range doubles when the keys outrun it, so that the plot's axis stands still during most of a pour. */
    private List<State.Prediction> curve() {
        long doubled = 2 * spec.expectedKeys();
        while (doubled < added.size()) {
            doubled *= 2;
        }
        long range = doubled;
        FilterSpec classic = FilterSpec.classic(spec.keyType(), spec.bits(), spec.hashes());
        return LongStream.rangeClosed(0, CURVE_STEPS)
                .map(step -> range * step / CURVE_STEPS)
                .distinct()
                .mapToObj(keys ->
                        new State.Prediction(keys, spec.falsePositiveRateAt(keys), classic.falsePositiveRateAt(keys)))
                .toList();
    }

    private void requireRoomFor(int count) {
        if (count > MAX_KEYS - added.size()) {
            throw new IllegalArgumentException("the simulator holds at most " + MAX_KEYS + " keys: empty the filter");
        }
    }

    /** Drops the blanks around a key, as the other commands do. */
    private static String keyOf(String typed) {
        String key = typed.strip();
        if (key.isEmpty()) {
            throw new IllegalArgumentException("type a key first");
        }
        Limits.requireRange("a key's length", key.codePointCount(0, key.length()), 1, MAX_KEY_LENGTH);
        return key;
    }
}
