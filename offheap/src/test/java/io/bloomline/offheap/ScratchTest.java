package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Scratch memory follows the calls in progress, and not the number of threads or what they once passed. */
class ScratchTest {
    private static final int THREADS = 600;

    /** Scratch for each thread would take over 6 MiB for the batches, and 64 MiB for the long keys. */
    @Test
    void threadsThatHaveMadeTheirCallsHoldNone() throws Exception {
        assertThat(Long.parseLong(ChildJvm.run(ScratchTest.class, List.of("-Xss256k"))))
                .isLessThan(2 << 20);
    }

    public static void main(String[] args) throws Exception {
        BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(1000, 0.01));
        String huge = "\u00e9".repeat(2_000_000);
        long before = liveHeap();
        for (int i = 0; i < THREADS; i++) {
            String key = i < 16 ? huge : "caf\u00e9";
            CountDownLatch called = new CountDownLatch(1);
            Thread thread = new Thread(() -> {
                filter.addAll(filter.newBatch(2).add(key).add(1, 2), null);
                called.countDown();
                while (true) {
                    LockSupport.park();
                }
            });
            thread.setDaemon(true);
            thread.start();
            called.await();
        }
        System.out.println(liveHeap() - before);
        Reference.reachabilityFence(huge);
    }

    private static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
