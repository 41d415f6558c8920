package io.bloomline.offheap.format;

import static io.bloomline.FilterKind.COUNTING;
import static io.bloomline.FilterKind.GROWING;
import static io.bloomline.FilterKind.PLAIN;
import static io.bloomline.FilterKind.WINDOWED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.Key;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Fixtures;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.concurrent.CachedEpochClock;
import org.agrona.concurrent.EpochClock;

/**
 * A committed file, and how it was made. Users hold files like it, so it is never written again. To pin something new,
 * list a new file here and commit what {@link #build} gives for it.
 */
record Golden(Path folder, FilterKind kind, FilterSpec spec, List<Trait> traits) {
    static final Path FIRST_RELEASE = Path.of("src/test/resources/golden/v1");

    /** Only for files that release 1.0 must refuse, which .ci/compatibility checks. */
    static final Path SECOND_RELEASE = Path.of("src/test/resources/golden/v1.1");

    static final int KEYS = 200;
    static final long START = 1_700_000_000_000L;

    /** The keys span 50 seconds of a window of 60. */
    static final long MILLIS_PER_KEY = 250;

    static final long END = START + KEYS * MILLIS_PER_KEY;

    /** What sets a file apart. Each is a part of its name. */
    enum Trait {
        CLASSIC,
        COMPACT,
        FAST,
        IGNORING_CASE,
        /** Each key is a {@link Key} of a long and a text. */
        FIELDS,
        /** Some keys are added often enough to outgrow a 4-bit counter. */
        HIGH_COUNTS,
        NO_RENEWAL,
        MAPPED,
        /** Copied while its writer had it mapped, which is what a killed writer leaves. */
        UNSEALED
    }

    static List<Golden> all() {
        return Stream.concat(ofFirstRelease().stream(), ofSecondRelease().stream())
                .toList();
    }

    private static List<Golden> ofFirstRelease() {
        List<Golden> all = new ArrayList<>();
        for (FilterKind kind : FilterKind.values()) {
            long planned = kind == GROWING ? KEYS / 4 : KEYS;
            for (HashAlgorithm hash : List.of(HashAlgorithm.MIX_64, HashAlgorithm.XXH_64, HashAlgorithm.CITY_64)) {
                // Between them the files have one slice and several, and each hash with and without a seed.
                long seed = kind.ordinal() % 2 == 0 ? 0 : -42;
                all.add(first(
                        kind, FilterSpec.ofLongs(planned, 0.01).withHash(hash).withSeed(seed)));
                if (hash != HashAlgorithm.MIX_64) {
                    all.add(first(
                            kind,
                            FilterSpec.ofBytes(planned, 1e-5).withHash(hash).withSeed(seed)));
                }
            }
        }
        for (KeyType keyType : KeyType.values()) {
            all.add(first(PLAIN, FilterSpec.classic(keyType, 1999, 5), Trait.CLASSIC));
        }
        all.add(first(PLAIN, FilterSpec.ofLongs(KEYS, 1e-9).compact(), Trait.COMPACT));
        all.add(first(PLAIN, FilterSpec.ofLongs(KEYS, 0.01), Trait.UNSEALED));
        return all;
    }

    private static List<Golden> ofSecondRelease() {
        List<Golden> all = new ArrayList<>();
        for (FilterKind kind : FilterKind.values()) {
            long planned = kind == GROWING ? KEYS / 4 : KEYS;
            long seed = kind.ordinal() % 2 == 0 ? 0 : -42;
            all.add(second(
                    kind, FilterSpec.ofLongs(planned, 0.01).withSeed(seed).fast(), Trait.FAST));
            all.add(second(
                    kind, FilterSpec.ofBytes(planned, 1e-5).withSeed(seed).fast(), Trait.FAST));
        }
        FilterSpec longs = FilterSpec.ofLongs(KEYS, 0.01);
        FilterSpec bytes = FilterSpec.ofBytes(KEYS, 1e-5);
        FilterSpec fastIgnoringCase = bytes.withSeed(7).fast().ignoringCase();
        all.add(second(PLAIN, longs.withHash(HashAlgorithm.RAPID_64).withSeed(7)));
        all.add(second(PLAIN, bytes.ignoringCase(), Trait.IGNORING_CASE));
        all.add(second(PLAIN, bytes.fast(), Trait.FAST, Trait.FIELDS));
        all.add(second(PLAIN, fastIgnoringCase, Trait.FAST, Trait.IGNORING_CASE, Trait.FIELDS));
        all.add(second(PLAIN, longs.fast(), Trait.FAST, Trait.UNSEALED));
        all.add(second(COUNTING, longs, Trait.HIGH_COUNTS));
        all.add(second(WINDOWED, longs, Trait.NO_RENEWAL));
        all.add(second(WINDOWED, longs, Trait.MAPPED));
        all.add(second(WINDOWED, longs, Trait.MAPPED, Trait.UNSEALED));
        all.add(second(WINDOWED, bytes.fast(), Trait.FAST, Trait.NO_RENEWAL, Trait.MAPPED));
        all.add(second(WINDOWED, bytes.fast(), Trait.FAST, Trait.NO_RENEWAL, Trait.MAPPED, Trait.UNSEALED));
        return all;
    }

    private static Golden first(FilterKind kind, FilterSpec spec, Trait... traits) {
        return new Golden(FIRST_RELEASE, kind, spec, List.of(traits));
    }

    private static Golden second(FilterKind kind, FilterSpec spec, Trait... traits) {
        return new Golden(SECOND_RELEASE, kind, spec, List.of(traits));
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    Path file() {
        String name = kind + "-" + spec.keyType() + "-" + spec.hash().name().replace("_", "")
                + traits.stream().map(trait -> "-" + trait).collect(Collectors.joining());
        return folder.resolve(name.toLowerCase(Locale.ROOT).replace('_', '-') + ".bloom");
    }

    /** Makes the file anew. One that has to be mapped is made at the given path. */
    byte[] build(Path scratch) throws IOException {
        CachedEpochClock clock = new CachedEpochClock();
        clock.update(START);
        try (MembershipFilter filter = is(Trait.MAPPED) || is(Trait.UNSEALED) ? map(scratch, clock) : allocate(clock)) {
            for (int key = 0; key < KEYS; key++) {
                clock.update(START + key * MILLIS_PER_KEY);
                for (int i = 0; i < timesAdded(key); i++) {
                    add(filter, key);
                }
            }
            if (is(Trait.UNSEALED)) {
                return Files.readAllBytes(scratch);
            }
            if (!is(Trait.MAPPED)) {
                return Fixtures.bytesOf(filter);
            }
        }
        return Files.readAllBytes(scratch);
    }

    MembershipFilter map(Path file, EpochClock clock) throws IOException {
        return kind == WINDOWED ? window(clock).openOrCreate(file) : BloomFilter.openOrCreate(file, spec);
    }

    private MembershipFilter allocate(EpochClock clock) {
        return kind == WINDOWED ? window(clock).allocate() : Fixtures.allocate(kind, spec, clock);
    }

    private WindowedBloomFilter.Builder window(EpochClock clock) {
        return WindowedBloomFilter.builder(spec, Fixtures.WINDOW).clock(clock).renewOnRepeat(!is(Trait.NO_RENEWAL));
    }

    int timesAdded(int key) {
        return is(Trait.HIGH_COUNTS) && key < 3 ? 15 + 150 * key : 1;
    }

    private void add(MembershipFilter filter, int key) {
        if (spec.keyType() == KeyType.LONG) {
            filter.add(key);
        } else if (is(Trait.FIELDS)) {
            filter.add(filter.newKey().put(-key).put(textOf(key, "Az")));
        } else {
            filter.add(textOf(key, "Az"));
        }
    }

    boolean isFoundBy(MembershipQuery filter, int key) {
        if (spec.keyType() == KeyType.LONG) {
            return filter.mightContain(key);
        }
        String text = textOf(key, "aZ");
        return is(Trait.FIELDS) ? filter.mightContain(filter.newKey().put(-key).put(text)) : filter.mightContain(text);
    }

    /** The key as the reference reader takes it. */
    byte[] bytesOf(int key) {
        if (spec.keyType() == KeyType.LONG) {
            return ReferenceHashing.bytesOf(key);
        }
        byte[] text = textOf(key, "aZ").getBytes(UTF_8);
        return is(Trait.FIELDS) ? ReferenceHashing.bytesOfFields((long) -key, text) : text;
    }

    /** From 1 to 135 bytes, for the hashes' many paths. Where case is ignored, adds and lookups differ in the letters. */
    private String textOf(int key, String letters) {
        return key + "é".repeat(key % 67) + (is(Trait.IGNORING_CASE) ? letters : "");
    }

    @Override
    public String toString() {
        return file().getFileName().toString();
    }
}
