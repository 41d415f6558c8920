package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A closed filter's pages read as zeros, so a lookup that does not check for a close after its loads misses its key.
 * There are more readers than processors, so that the close finds most of them paused in the middle of a lookup.
 */
class CloseAgainstLookupTest {
    private static final int READERS = 4 * Runtime.getRuntime().availableProcessors();
    private static final long[] KEYS = LongStream.range(0, 64).toArray();

    /** One row for each place that checks: the two shortcuts, the general path, and batches. */
    @ParameterizedTest
    @CsvSource({"FAST, false", "PLAIN, false", "CLASSIC, false", "FAST, true"})
    void aLookupThatACloseOvertakesFindsItsKeyOrThrows(Kind kind, boolean inBatches) throws Exception {
        for (int round = 0; round < 8; round++) {
            MembershipFilter filter = kind.create(KeyType.LONG, 200_000, 0.01);
            filter.addAll(KEYS, 0, KEYS.length, null);
            CountDownLatch reading = new CountDownLatch(READERS);
            long readersThatMissed = Trials.race(READERS + 1, id -> {
                if (id == READERS) {
                    reading.await();
                    filter.close();
                    return 0;
                }
                boolean[] found = new boolean[KEYS.length];
                reading.countDown();
                return missesBeforeRefusal(
                        inBatches
                                ? () -> filter.mightContainAll(KEYS, 0, KEYS.length, found) == KEYS.length
                                : () -> filter.mightContain(KEYS[id % KEYS.length]));
            });
            assertThat(readersThatMissed).isZero();
        }
    }

    private static long missesBeforeRefusal(BooleanSupplier lookup) {
        try {
            while (lookup.getAsBoolean()) {
                // Only the close ends this.
            }
            return 1;
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("closed");
            return 0;
        }
    }
}
