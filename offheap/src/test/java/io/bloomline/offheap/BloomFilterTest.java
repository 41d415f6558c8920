package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.MeteredFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only the plain filter does. */
class BloomFilterTest {
    /** Large enough to span several chunks of bulk work. */
    private static final FilterSpec SPEC = FilterSpec.ofLongs(500_000, 0.01);

    private static BloomFilter holding(FilterSpec spec, long first, long end) {
        BloomFilter filter = BloomFilter.allocate(spec);
        Trials.addRange(filter, first, end);
        return filter;
    }

    private static String bitsOf(BloomFilter filter) throws IOException {
        StringBuilder bits = new StringBuilder();
        filter.dumpBits(bits);
        return bits.toString();
    }

    @ParameterizedTest
    @CsvSource({"Goran,23", "Jon,616"})
    void theTextbookBitIsCityHashModuloTheSize(String key, int bit) throws IOException {
        try (BloomFilter filter =
                BloomFilter.allocate(FilterSpec.classic(KeyType.BYTES, 640, 1).withHash(HashAlgorithm.CITY_64))) {
            filter.add(key);
            assertThat(bitsOf(filter)).isEqualTo("0".repeat(bit) + "1" + "0".repeat(639 - bit));
        }
    }

    @ParameterizedTest
    @CsvSource({"64,1", "1,3", "67,5"})
    void everyBitOfASmallClassicFilterCanBeSet(int bits, int hashes) throws IOException {
        try (BloomFilter filter = BloomFilter.allocate(FilterSpec.classic(KeyType.LONG, bits, hashes))) {
            for (long key = 0; key < 2000; key++) {
                boolean absent = !filter.mightContain(key);
                assertThat(filter.add(key)).isEqualTo(absent);
            }
            assertThat(bitsOf(filter)).isEqualTo("1".repeat(bits));
            assertThat(filter.stats().fillRatio()).isOne();
        }
    }

    @Test
    void theDumpHasEveryBit() throws IOException {
        try (BloomFilter filter = holding(SPEC, 0, 100_000)) {
            String bits = bitsOf(filter);
            assertThat(bits).hasSize((int) SPEC.bits());
            assertThat(bits.chars().filter(digit -> digit == '1').count())
                    .isEqualTo(filter.stats().setBits());
        }
    }

    @Test
    void aCopyOutlivesAClear() {
        try (BloomFilter filter = holding(SPEC, 0, 100_000);
                BloomFilter copy = filter.copy()) {
            assertThat(copy.contentEquals(filter)).isTrue();
            filter.clear();
            assertThat(filter.stats().setBits()).isZero();
            assertThat(filter.add(1)).isTrue();
            assertThat(Trials.countFound(copy, 0, 100_000)).isEqualTo(100_000);
            assertThatIllegalStateException().isThrownBy(filter::force).withMessageContaining("use save");
        }
    }

    /** The 3% is over ten standard errors of a union's estimate, and the 10% five of an intersection's. */
    @ParameterizedTest
    @CsvSource({"10000", "500000"})
    void aUnionIsTheFilterOfAllKeys(int keys) {
        FilterSpec spec = FilterSpec.ofLongs(keys, 0.01);
        try (BloomFilter low = holding(spec, 0, keys * 6 / 10);
                BloomFilter high = holding(spec, keys * 4 / 10, keys);
                BloomFilter all = holding(spec, 0, keys)) {
            assertThat(low.estimateUnionSize(high)).isCloseTo(keys, withinPercentage(3));
            assertThat(low.estimateIntersectionSize(high)).isCloseTo(keys / 5, withinPercentage(10));
            assertThat(low.isSubsetOf(all)).isTrue();
            assertThat(all.isSubsetOf(low)).isFalse();
            assertThat(low.contentEquals(all)).isFalse();
            low.unionWith(high);
            assertThat(low.contentEquals(all)).isTrue();
            assertThat(low.stats().estimatedKeys()).isCloseTo(keys, withinPercentage(3));
        }
    }

    @Test
    void oneKeyAnywhereTellsFiltersApart() {
        try (BloomFilter empty = BloomFilter.allocate(SPEC)) {
            for (long key = 0; key < 50; key++) {
                try (BloomFilter one = holding(SPEC, key, key + 1)) {
                    assertThat(one.isSubsetOf(empty) || one.contentEquals(empty))
                            .isFalse();
                }
            }
        }
    }

    @Test
    void anIntersectionKeepsTheCommonKeys(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("high.bloom");
        try (BloomFilter high = holding(SPEC, 200_000, 500_000)) {
            high.save(file);
        }
        try (BloomFilter low = holding(SPEC, 0, 300_000);
                MembershipQuery high = BloomFilter.openReadOnly(file)) {
            low.intersectWith(high);
            assertThat(low.isSubsetOf(high)).isTrue();
            assertThat(Trials.countFound(low, 200_000, 300_000)).isEqualTo(100_000);
            assertThat(Trials.countFound(low, 0, 200_000)).isLessThan(2000);
        }
    }

    @Test
    void aUnionLosesNoRacingAdd() throws Exception {
        FilterSpec spec = FilterSpec.ofLongs(2000, 0.01);
        try (BloomFilter source = holding(spec, 0, 1000)) {
            for (int round = 0; round < 300; round++) {
                try (BloomFilter target = BloomFilter.allocate(spec)) {
                    Trials.race(2, id -> {
                        if (id == 0) {
                            target.unionWith(source);
                        }
                        return id == 0 ? 0 : Trials.addRange(target, 1000, 2000);
                    });
                    assertThat(Trials.countFound(target, 0, 2000)).isEqualTo(2000);
                }
            }
        }
    }

    @Test
    void anIncompatibleFilterIsRefusedAndNothingChanges() {
        Map<String, MembershipQuery> others = Map.of(
                "seed 0 against 9", holding(SPEC.withSeed(9), 0, 10),
                "size in bytes", holding(FilterSpec.ofLongs(1000, 0.01), 0, 10),
                "hash MIX_64 against XXH_64", holding(SPEC.withHash(HashAlgorithm.XXH_64), 0, 10),
                "key type LONG against BYTES", BloomFilter.allocate(FilterSpec.ofBytes(500_000, 0.01)),
                "layout", holding(FilterSpec.classic(KeyType.LONG, SPEC.bits(), 6), 0, 10),
                "CountingBloomFilter", CountingBloomFilter.allocate(SPEC));
        try (BloomFilter filter = holding(SPEC, 100, 200);
                BloomFilter before = filter.copy()) {
            others.forEach((difference, other) -> {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> filter.unionWith(other))
                        .withMessageContaining(difference);
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> filter.intersectWith(other))
                        .withMessageContaining(difference);
                other.close();
            });
            assertThat(filter.contentEquals(before)).isTrue();
        }
    }

    @Test
    void theMeterCountsCallsAndAnswers() {
        try (MeteredFilter filter = MeteredFilter.wrap(BloomFilter.allocate(SPEC))) {
            filter.add(1);
            filter.add(1);
            filter.addAll(new long[] {1, 2, 3}, 0, 3, null);
            filter.mightContain(9);
            filter.mightContainAll(new long[] {1, 2, 7, 8, 9}, 0, 5, new boolean[5]);
            assertThat(new long[] {filter.adds(), filter.newKeys(), filter.lookups(), filter.hits()})
                    .containsExactly(5, 3, 6, 2);
        }
    }

    @Test
    void ignoringCaseHoldsInEveryFormAndTravelsWithTheFile() throws IOException {
        ByteArrayOutputStream saved = new ByteArrayOutputStream();
        FilterSpec exact = FilterSpec.ofBytes(100, 1e-9);
        try (BloomFilter filter = BloomFilter.allocate(exact.ignoringCase())) {
            filter.add("Mail.Example.COM");
            filter.add("MÜLLER");
            filter.writeTo(saved);
        }
        try (BloomFilter filter = BloomFilter.readFrom(new ByteArrayInputStream(saved.toByteArray()));
                BloomFilter other = BloomFilter.allocate(exact)) {
            for (String text : List.of("mail.example.com", "MAIL.EXAMPLE.COM", "mÜller")) {
                assertThat(KeyForm.allOf(text)).allMatch(form -> form.lookup().test(filter));
            }
            assertThat(filter.mightContain("müller")).isFalse();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> other.unionWith(filter))
                    .withMessageContaining("ignoring case");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> filter.addAll(other.newBatch(1).add("a"), null))
                    .withMessageContaining("ignoring case");
        }
    }

    /** The other filter's pages read as zeros once it has closed, and zeros would erase every key. */
    @Test
    void intersectingWithAFilterThatClosesMeanwhileLosesNoCommonKey() throws Exception {
        FilterSpec spec = FilterSpec.ofLongs(4_000_000, 0.01);
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            Trials.addRange(filter, 0, 50_000);
            for (int round = 0; round < 30; round++) {
                BloomFilter same = filter.copy();
                CountDownLatch working = new CountDownLatch(1);
                Trials.race(2, id -> {
                    if (id == 0) {
                        working.await();
                        same.close();
                    } else {
                        assertThatIllegalStateException().isThrownBy(() -> {
                            while (true) {
                                filter.intersectWith(same);
                                working.countDown();
                            }
                        });
                    }
                    return 0;
                });
            }
            assertThat(Trials.countFound(filter, 0, 50_000)).isEqualTo(50_000);
        }
    }
}
