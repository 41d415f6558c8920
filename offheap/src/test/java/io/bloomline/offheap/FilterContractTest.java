package io.bloomline.offheap;

import static io.bloomline.KeyType.BYTES;
import static io.bloomline.KeyType.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.Key;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of filter promises to one thread. */
@ParameterizedClass
@EnumSource(Kind.class)
class FilterContractTest {
    @Parameter
    Kind kind;

    @ParameterizedTest
    @ValueSource(doubles = {0.3, 1e-2, 1e-6})
    void addIsTheOppositeOfTheLookupBeforeItAndBatchesAgree(double rate) throws IOException {
        long[] keys = new Random(1).longs(5003, -2000, 2000).toArray();
        int offset = 3;
        int length = keys.length - offset;
        try (MembershipFilter single = kind.create(LONG, 5000, rate);
                MembershipFilter batched = kind.create(LONG, 5000, rate)) {
            boolean[] expected = new boolean[length];
            int expectedTrues = 0;
            for (int i = 0; i < length; i++) {
                expected[i] = !single.mightContain(keys[offset + i]);
                expectedTrues += expected[i] ? 1 : 0;
                assertThat(single.add(keys[offset + i])).isEqualTo(expected[i]);
                assertThat(single.mightContain(keys[offset + i])).isTrue();
            }
            boolean[] results = new boolean[length];
            assertThat(batched.addAll(keys, offset, length, results)).isEqualTo(expectedTrues);
            assertThat(results).isEqualTo(expected);

            long[] probes = new Random(2).longs(keys.length, -4000, 4000).toArray();
            for (int i = 0; i < length; i++) {
                expected[i] = single.mightContain(probes[offset + i]);
            }
            batched.mightContainAll(probes, offset, length, results);
            assertThat(results).isEqualTo(expected).contains(true, false);
        }
    }

    @Test
    void keyBatchesAgreeWithSingleCalls() throws IOException {
        try (MembershipFilter single = kind.create(BYTES, 1000, 0.05);
                MembershipFilter batched = kind.create(BYTES, 1000, 0.05)) {
            KeyBatch batch = batched.newBatch(700);
            boolean[] expected = new boolean[700];
            boolean[] results = new boolean[700];
            for (int i = 0; !batch.isFull(); i++) {
                batch.add("key-" + i % 500);
                expected[i] = single.add("key-" + i % 500);
            }
            batched.addAll(batch, results);
            assertThat(results).isEqualTo(expected);
            assertThat(batched.addAll(batch, null)).isZero();
            assertThatIllegalStateException().isThrownBy(() -> batch.add("one more"));

            batch.clear();
            int hits = 0;
            for (int i = 0; !batch.isFull(); i++) {
                batch.add("key-" + 2 * i);
                expected[i] = single.mightContain("key-" + 2 * i);
                hits += expected[i] ? 1 : 0;
            }
            assertThat(batched.mightContainAll(batch, results)).isEqualTo(hits);
            assertThat(results).isEqualTo(expected);
        }
    }

    @Test
    void textIsItsUtf8BytesInEveryForm() throws IOException {
        List<String> texts = List.of("a", "Müller", "订单0001", "😀", "", "sixteen bytes ok", "é".repeat(500_000));
        try (MembershipFilter filter = kind.create(BYTES, 1000, 1e-9)) {
            for (String text : texts) {
                assertThat(filter.add(text)).isTrue();
                for (KeyForm form : KeyForm.allOf(text)) {
                    KeyBatch batch = filter.newBatch(1);
                    form.append().accept(batch);
                    assertThat(form.lookup().test(filter)).as(form.name()).isTrue();
                    assertThat(form.add().test(filter)).as(form.name()).isFalse();
                    assertThat(filter.mightContainAll(batch, new boolean[1]))
                            .as(form.name())
                            .isOne();
                }
            }
            for (String text : List.of("s", "M?ller", "订单0002", "sixteen bytes no")) {
                assertThat(KeyForm.allOf(text)).noneMatch(form -> form.lookup().test(filter));
            }
        }
    }

    @Test
    void compositeKeysAndReadyHashesAgreeWithTheOtherForms() throws IOException {
        try (MembershipFilter bytes = kind.create(BYTES, 1000, 1e-9);
                MembershipFilter longs = kind.create(LONG, 1000, 1e-9)) {
            Key key = bytes.newKey();
            assertThat(bytes.add(key.put("ab").put("c"))).isTrue();
            assertThat(bytes.addAll(bytes.newBatch(1).add(key), null)).isZero();
            assertThat(bytes.mightContain(key.clear().put("a").put("bc"))).isFalse();

            KeyBatch ready =
                    longs.newBatch(2).add(1).addHash(longs.spec().hasher().hash(2));
            assertThat(longs.addAll(ready, null)).isEqualTo(2);
            assertThat(Trials.countFound(longs, 0, 4)).isEqualTo(2);
            assertThat(longs.mightContain(key.clear().put(2))).isTrue();
        }
    }

    @Test
    void aClearedFilterIsAsGoodAsNew() throws IOException {
        try (MembershipFilter filter = kind.create(LONG, 5000, 1e-9)) {
            Trials.addRange(filter, 0, 5000);
            filter.clear();
            assertThat(Trials.countFound(filter, 0, 5000)).isZero();
            assertThat(filter.stats().setBits()).isZero();
            assertThat(Trials.addRange(filter, 0, 5000)).isEqualTo(5000);
        }
    }

    @Test
    void theOtherKeyTypeIsRefused() throws IOException {
        try (MembershipFilter longs = kind.create(LONG, 100, 0.01);
                MembershipFilter bytes = kind.create(BYTES, 100, 0.01)) {
            KeyBatch batch = bytes.newBatch(1).add("42");
            for (KeyForm form : KeyForm.allOf("sixteen bytes ok")) {
                assertRefused(
                        "holds long keys",
                        () -> form.add().test(longs),
                        () -> form.lookup().test(longs));
            }
            assertRefused(
                    "holds long keys",
                    () -> longs.newBatch(1).add("42"),
                    () -> longs.addAll(batch, null),
                    () -> longs.mightContainAll(batch, new boolean[1]));
            assertRefused(
                    "holds text and byte keys",
                    () -> bytes.add(42),
                    () -> bytes.mightContain(42),
                    () -> bytes.addAll(new long[0], 0, 0, null),
                    () -> bytes.mightContainAll(new long[1], 0, 1, new boolean[1]));
        }
    }

    @Test
    void aBatchHashedWithAnotherSeedIsRefused() throws IOException {
        try (MembershipFilter filter = kind.create(BYTES, 100, 0.01);
                BloomFilter other =
                        BloomFilter.allocate(FilterSpec.ofBytes(100, 0.01).withSeed(7))) {
            KeyBatch foreign = other.newBatch(1).add("key");
            assertRefused(
                    "seed 7",
                    () -> filter.addAll(foreign, null),
                    () -> filter.mightContainAll(foreign, new boolean[1]));
        }
    }

    private static void assertRefused(String reason, ThrowingCallable... calls) {
        for (ThrowingCallable call : calls) {
            assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(reason);
        }
    }

    @Test
    void badRangesAreRefusedBeforeAnyWrite() throws IOException {
        try (MembershipFilter longs = kind.create(LONG, 1000, 0.01);
                MembershipFilter bytes = kind.create(BYTES, 1000, 0.01)) {
            List<ThrowingCallable> calls = List.of(
                    () -> longs.addAll(new long[600], 1, 600, null),
                    () -> longs.addAll(new long[600], -1, 10, null),
                    () -> longs.addAll(new long[600], 0, -1, null),
                    () -> longs.addAll(new long[600], 0, 600, new boolean[599]),
                    () -> longs.mightContainAll(new long[600], 0, 600, new boolean[599]),
                    () -> bytes.addAll(bytes.newBatch(2).add("a").add("b"), new boolean[1]),
                    () -> bytes.add(new byte[8], 1, Integer.MAX_VALUE),
                    () -> bytes.add(new byte[8], -1, 2),
                    () -> bytes.add(new UnsafeBuffer(new byte[8]), 4, 5));
            calls.forEach(call -> assertThatIndexOutOfBoundsException().isThrownBy(call));
            assertThat(longs.stats().setBits() + bytes.stats().setBits()).isZero();
        }
    }

    /** Significance level 3e-5 for the rate. The estimates' tolerances are over five standard errors. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-3})
    void atCapacityTheRateHoldsAndStatsTellIt(double rate) throws IOException {
        int keys = 400_000;
        try (MembershipFilter filter = kind.create(LONG, keys, rate)) {
            assertThat(filter.stats().estimatedKeys()).isZero();
            assertThat(filter.stats().falsePositiveRate()).isZero();
            Trials.addRange(filter, 0, keys);
            assertThat(Trials.countFound(filter, 0, keys)).isEqualTo(keys);
            long probes = (long) (1500 / rate);
            double measured = Trials.measuredRate(filter, probes);
            Trials.assertRateAtMost(rate, Math.round(measured * probes), probes);
            for (FilterStats stats : List.of(filter.stats(), filter.sampledStats())) {
                assertThat(stats.estimatedKeys()).isCloseTo(keys, withinPercentage(2));
                assertThat(stats.falsePositiveRate()).isCloseTo(measured, withinPercentage(25));
                assertThat(stats.overCapacity()).isFalse();
                // A fast growing filter has just taken an eightfold step.
                assertThat(stats.fillRatio()).isBetween(kind == Kind.GROWING_FAST ? 0.02 : 0.1, 0.6);
            }
        }
    }

    /** The 10% is over five standard errors of the measured rate. */
    @Test
    void overfillIsNoticed() throws IOException {
        int planned = 1000;
        try (MembershipFilter filter = kind.create(LONG, planned, 0.01)) {
            // A window's rate rises only in step with its load, and from under the promise.
            for (long keys : new long[] {(kind.hasGenerations() ? 3 : 2) * planned, 1000 * planned}) {
                Trials.addRange(filter, 0, keys);
                FilterStats stats = filter.stats();
                assertThat(stats.overCapacity()).isEqualTo(!kind.grows());
                assertThat(stats.estimatedKeys()).isGreaterThan(planned);
                assertThat(stats.falsePositiveRate())
                        .isCloseTo(Trials.measuredRate(filter, 1_000_000), withinPercentage(10));
                assertThat(Trials.countFound(filter, 0, keys)).isEqualTo(keys);
            }
        }
    }

    @Test
    void aSnapshotAnswersAsTheFilterDidAndTakesMoreKeys(@TempDir Path folder) throws IOException {
        try (MembershipFilter filter = kind.create(LONG, 20_000, 0.01)) {
            Trials.addRange(filter, 0, 10_000);
            Path file = folder.resolve("saved.bloom");
            filter.save(file);
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            filter.writeTo(stream);
            assertThat(stream.toByteArray()).isEqualTo(Files.readAllBytes(file));
            assertThat(filter.savedSizeInBytes()).isEqualTo(Files.size(file));
            try (MembershipFilter loaded = Filters.load(file);
                    MembershipFilter streamed = Filters.readFrom(new ByteArrayInputStream(stream.toByteArray()))) {
                for (MembershipFilter copy : List.of(loaded, streamed)) {
                    assertThat(copy.spec()).isEqualTo(filter.spec());
                    assertThat(copy.openedUnsealed()).isFalse();
                    assertThat(copy.stats().setBits()).isEqualTo(filter.stats().setBits());
                    assertThat(Trials.measuredRate(copy, 50_000)).isEqualTo(Trials.measuredRate(filter, 50_000));
                    Trials.addRange(copy, 10_000, 20_000);
                    assertThat(Trials.countFound(copy, 0, 20_000)).isEqualTo(20_000);
                }
            }
        }
    }

    @Test
    void aClosedFilterRefusesEveryCall(@TempDir Path folder) throws IOException {
        MembershipFilter filter = kind.create(LONG, 100, 0.01);
        filter.close();
        filter.close();
        List<ThrowingCallable> calls = List.of(
                () -> filter.add(1),
                () -> filter.mightContain(1),
                () -> filter.addAll(new long[0], 0, 0, null),
                () -> filter.mightContainAll(new long[1], 0, 1, new boolean[1]),
                filter::clear,
                filter::stats,
                filter::sampledStats,
                () -> filter.save(folder.resolve("closed.bloom")),
                () -> filter.writeTo(new ByteArrayOutputStream()));
        calls.forEach(call -> assertThatIllegalStateException().isThrownBy(call).withMessageContaining("closed"));
        assertThat(folder).isEmptyDirectory();
    }
}
