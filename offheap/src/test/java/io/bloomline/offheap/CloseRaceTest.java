package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.memory.Memory;
import java.lang.ref.Reference;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Calls that a close overtakes, with a row for each place that checks: the two shortcuts, the general path, and batches.
 * There are more callers than processors, so that the close finds most of them paused in the middle of a call.
 */
@ParameterizedClass
@CsvSource({"FAST, false", "PLAIN, false", "CLASSIC, false", "FAST, true"})
class CloseRaceTest {
    private static final int ROUNDS = 8;
    private static final int CALLERS = 4 * Runtime.getRuntime().availableProcessors();
    private static final long[] KEYS = LongStream.range(0, 64).toArray();

    @Parameter(0)
    Kind kind;

    @Parameter(1)
    boolean inBatches;

    /** A closed filter's pages read as zeros, so a lookup that did not check after its loads would miss its key. */
    @Test
    void aLookupFindsItsKeyOrThrows() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            MembershipFilter filter = kind.create(KeyType.LONG, 200_000, 0.01);
            filter.addAll(KEYS, 0, KEYS.length, null);
            long misses = failuresBesideClose(
                    filter,
                    inBatches
                            ? turn -> filter.mightContainAll(KEYS, 0, KEYS.length, new boolean[KEYS.length])
                                    == KEYS.length
                            : turn -> filter.mightContain(turn & KEYS.length - 1));
            assertThat(misses).isZero();
        }
    }

    /** A late write brings its page back, which can be 2 MiB. A bit that is set shows such a page. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void anAddLeavesNoPageBehind() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            BloomFilter filter = (BloomFilter) kind.create(KeyType.LONG, 1_000_000, 0.01);
            Memory bits = filter.memory();
            failuresBesideClose(filter, turn -> {
                if (inBatches) {
                    filter.addAll(KEYS, 0, KEYS.length, null);
                } else {
                    filter.add(turn);
                }
                return true;
            });
            // The first and last pages are shared with other allocations, and so stay.
            long setBits = 0;
            for (long at = UnsafeApi.pageSize(); at < bits.size() - UnsafeApi.pageSize(); at += Long.BYTES) {
                setBits += Long.bitCount(UnsafeApi.getLong(bits.addressOf(at)));
            }
            Reference.reachabilityFence(bits);
            assertThat(setBits).isZero();
        }
    }

    /** Repeats the call on every thread until the close refuses it, and counts the threads that got false before. */
    private static long failuresBesideClose(MembershipFilter filter, LongPredicate call) throws Exception {
        CountDownLatch calling = new CountDownLatch(CALLERS);
        return Trials.race(CALLERS + 1, id -> {
            if (id == CALLERS) {
                calling.await();
                filter.close();
                return 0;
            }
            calling.countDown();
            try {
                long turn = id * Trials.ABSENT;
                while (call.test(turn)) {
                    turn++;
                }
                return 1;
            } catch (IllegalStateException e) {
                assertThat(e).hasMessageContaining("closed");
                return 0;
            }
        });
    }
}
