package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomline.FilterSpec;
import io.bloomline.HashAlgorithm;
import io.bloomline.KeyType;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SingleWriterTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(10_000, 0.01);

    static List<FilterSpec> specs() {
        FilterSpec strict = FilterSpec.ofLongs(10_000, 1e-9);
        return List.of(
                SPEC,
                SPEC.fast(),
                SPEC.fast().withHash(HashAlgorithm.RAPID_64),
                strict,
                strict.fast(),
                FilterSpec.classic(KeyType.LONG, 100_003, 7));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void itGetsTheBitsAndTheAnswersOfTheAtomicFilter(FilterSpec spec) {
        try (BloomFilter atomic = BloomFilter.allocate(spec);
                BloomFilter alone = BloomFilter.allocateSingleWriter(spec);
                BloomFilter other = BloomFilter.allocate(spec)) {
            for (long key : new Random(1).longs(5000, 0, 4000).toArray()) {
                assertThat(alone.add(key)).isEqualTo(atomic.add(key));
            }
            assertThat(Trials.addRange(alone, 3000, 8000)).isEqualTo(Trials.addRange(atomic, 3000, 8000));
            Trials.addRange(other, 7000, 10_000);
            alone.unionWith(other);
            atomic.unionWith(other);
            assertThat(alone.contentEquals(atomic)).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("specs")
    void anotherThreadMayReadButEveryWriteOfItsThrows(FilterSpec spec) throws Exception {
        try (BloomFilter filter = BloomFilter.allocateSingleWriter(spec)) {
            filter.add(1);
            BloomFilter before = filter.copy();
            List<ThrowingCallable> writes = List.of(
                    () -> filter.add(2),
                    () -> filter.add(filter.newKey().put(2)),
                    () -> filter.addAll(new long[] {2}, 0, 1, null),
                    () -> filter.addAll(filter.newBatch(1).add(2), null),
                    () -> filter.unionWith(before),
                    () -> filter.intersectWith(before),
                    filter::clear,
                    filter::releaseWriter);
            String writer = Thread.currentThread().getName();
            Trials.race(1, id -> {
                writes.forEach(write ->
                        assertThatIllegalStateException().isThrownBy(write).withMessageContaining(writer));
                assertThat(filter.mightContain(1)).isTrue();
                return 0;
            });
            assertThat(filter.contentEquals(before)).isTrue();
        }
    }

    @Test
    void theRoleIsHandedOverByReleasingItOrByEnding() throws Exception {
        try (BloomFilter filter = BloomFilter.allocateSingleWriter(SPEC)) {
            filter.add(0);
            filter.releaseWriter();
            Thread next = new Thread(() -> filter.add(1));
            next.start();
            next.join();
            filter.add(2);
            assertThat(Trials.countFound(filter, 0, 3)).isEqualTo(3);
        }
    }

    @Test
    void threadsThatTakeTurnsLoseNoKey() throws Exception {
        try (BloomFilter filter = BloomFilter.allocateSingleWriter(SPEC.fast())) {
            Trials.race(4, id -> {
                for (long key = id; key < 10_000; ) {
                    try {
                        filter.add(key);
                        filter.releaseWriter();
                        key += 4;
                    } catch (IllegalStateException refused) {
                        Thread.yield();
                    }
                }
                return 0;
            });
            assertThat(Trials.countFound(filter, 0, 10_000)).isEqualTo(10_000);
        }
    }
}
