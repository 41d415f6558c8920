package io.bloomline.sizing;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A request together with the layout that meets it. A file stores both, so it never depends on the planner. */
public record Plan(
        KeyType keyType,
        HashAlgorithm hash,
        long seed,
        long expectedKeys,
        double falsePositiveRate,
        boolean isCompact,
        Layout layout)
        implements FilterSpec {
    public Plan {
        Objects.requireNonNull(keyType, "keyType");
        Objects.requireNonNull(hash, "hash");
        if (keyType == KeyType.BYTES && hash == HashAlgorithm.MIX_64) {
            throw new IllegalArgumentException("hash MIX_64 takes long keys only");
        }
        if (layout instanceof LineLayout) {
            Limits.requireReachable(hash, expectedKeys, falsePositiveRate);
        } else if (expectedKeys < 1 || !(falsePositiveRate >= 0 && falsePositiveRate <= 1)) {
            throw new IllegalArgumentException(expectedKeys + " keys at " + falsePositiveRate + " is no capacity");
        }
    }

    public static Plan of(FilterSpec spec) {
        return (Plan) Objects.requireNonNull(spec, "spec");
    }

    public static Plan forRate(KeyType keyType, long expectedKeys, double rate) {
        return planned(keyType, defaultHash(keyType), 0, expectedKeys, rate, false);
    }

    public static Plan classic(KeyType keyType, long bits, int hashes) {
        return halfFull(keyType, defaultHash(keyType), 0, new ClassicLayout(bits, hashes));
    }

    private static Plan planned(
            KeyType keyType, HashAlgorithm hash, long seed, long keys, double rate, boolean compact) {
        Limits.requireReachable(hash, keys, rate);
        Layout layout =
                Planner.plan(keys, rate - Limits.collisionRate(hash, keys), Planner.budget(keys, rate, compact));
        return new Plan(keyType, hash, seed, keys, rate, compact, layout);
    }

    private static Plan halfFull(KeyType keyType, HashAlgorithm hash, long seed, Layout layout) {
        long keys = Math.round(layout.keysAt(layout.bits() / 2.0));
        return new Plan(keyType, hash, seed, keys, rateAt(hash, layout, keys), false, layout);
    }

    private static HashAlgorithm defaultHash(KeyType keyType) {
        return keyType == KeyType.LONG ? HashAlgorithm.MIX_64 : HashAlgorithm.XXH_64;
    }

    private static double rateAt(HashAlgorithm hash, Layout layout, long keys) {
        return Math.min(1, layout.rateAt(keys) + Limits.collisionRate(hash, keys));
    }

    @Override
    public Plan withSeed(long newSeed) {
        return new Plan(keyType, hash, newSeed, expectedKeys, falsePositiveRate, isCompact, layout);
    }

    @Override
    public Plan withHash(HashAlgorithm newHash) {
        return isClassic()
                ? halfFull(keyType, newHash, seed, layout)
                : planned(keyType, newHash, seed, expectedKeys, falsePositiveRate, isCompact);
    }

    @Override
    public Plan compact() {
        return isClassic() ? this : planned(keyType, hash, seed, expectedKeys, falsePositiveRate, true);
    }

    @Override
    public boolean isClassic() {
        return layout instanceof ClassicLayout;
    }

    @Override
    public long bits() {
        return layout.bits();
    }

    @Override
    public int hashes() {
        return layout.hashes();
    }

    @Override
    public int linesPerKey() {
        return layout.linesPerKey();
    }

    @Override
    public long sizeInBytes() {
        return layout.sizeInBytes();
    }

    @Override
    public double falsePositiveRateAt(long keys) {
        Limits.requireRange("keys", keys, 0, Long.MAX_VALUE);
        return rateAt(hash, layout, keys);
    }

    /** The line layout, for the kinds of filter that have no classic form. */
    public LineLayout lineLayoutFor(String kind) {
        if (layout instanceof LineLayout lines) {
            return lines;
        }
        throw new IllegalArgumentException("a " + kind + " filter takes no classic spec: use ofLongs or ofBytes");
    }

    /** Names each way in which the two would give one key different hashes, as "seed 1 against 2". */
    public List<String> hashingDifferences(Plan other) {
        List<String> differences = new ArrayList<>();
        compare("key type", keyType, other.keyType, differences);
        compare("hash", hash, other.hash, differences);
        compare("seed", seed, other.seed, differences);
        return differences;
    }

    /** Names each way in which the two would give one key different bits. */
    public List<String> positionDifferences(Plan other) {
        List<String> differences = hashingDifferences(other);
        compare("size in bytes", sizeInBytes(), other.sizeInBytes(), differences);
        compare("layout", "(" + layout + ")", "(" + other.layout + ")", differences);
        return differences;
    }

    /** Names each way in which the two were asked for differently. A planned layout is an answer, not a request. */
    public List<String> requestDifferences(Plan other) {
        if (isClassic() || other.isClassic()) {
            return positionDifferences(other);
        }
        List<String> differences = hashingDifferences(other);
        compare("expected keys", expectedKeys, other.expectedKeys, differences);
        compare("false positive rate", falsePositiveRate, other.falsePositiveRate, differences);
        compare("compact", isCompact, other.isCompact, differences);
        return differences;
    }

    private static void compare(String name, Object mine, Object theirs, List<String> differences) {
        if (!mine.equals(theirs)) {
            differences.add(name + " " + mine + " against " + theirs);
        }
    }

    @Override
    public String toString() {
        return "FilterSpec[" + expectedKeys + " " + keyType + " keys at " + falsePositiveRate + ", " + hash + ", seed "
                + seed + ", " + layout + "]";
    }
}
