package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.bloomline.KeyBatch;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No call leaves garbage, with no help from escape analysis. */
class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int MAX_ROUNDS = 20;

    @SuppressWarnings("unused")
    private static volatile Object kept;

    @Test
    void noCallAllocates() throws Exception {
        assertThat(ChildJvm.run(AllocationTest.class, List.of("-XX:-DoEscapeAnalysis")))
                .isEqualTo("the control allocates");
    }

    public static void main(String[] args) throws Exception {
        int[] controlCalls = {0};
        report("the control", 20_000, () -> kept = ++controlCalls[0] % 20_000 == 0 ? new Object() : null);
        for (Kind kind : Kind.values()) {
            int calls = kind == Kind.PLAIN ? 1_000_000 : 20_000;
            try (MembershipFilter longs = kind.create(KeyType.LONG, 100_000_000 / 8, 0.01);
                    MembershipFilter bytes = kind.create(KeyType.BYTES, 10_000, 1e-4)) {
                long[] next = {0};
                long[] keys = new long[4];
                boolean[] results = new boolean[4];
                report(kind + " long", calls, () -> {
                    longs.add(next[0]++);
                    longs.mightContain(next[0]);
                    longs.addAll(keys, 0, keys.length, null);
                    longs.mightContainAll(keys, 0, keys.length, results);
                });
                KeyBatch batch = bytes.newBatch(1);
                for (String text : List.of("sixteen bytes ok", "订单0001")) {
                    for (KeyForm form : KeyForm.allOf(text)) {
                        report(kind + " " + form.name(), calls / 2, () -> {
                            form.add().test(bytes);
                            form.lookup().test(bytes);
                            form.append().accept(batch.clear());
                            bytes.addAll(batch, results);
                            bytes.mightContainAll(batch, results);
                        });
                    }
                }
                if (longs instanceof CountingBloomFilter counting) {
                    report("remove", calls, () -> counting.remove(--next[0]));
                }
            }
        }
    }

    /**
     * Passes on the first round that allocates nothing at all. Earlier ones may: HotSpot links classes and interns their
     * strings on the thread that makes a method hot, which takes up to 25 KB, at a moment that varies from run to run.
     */
    private static void report(String name, int calls, Runnable call) {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < calls; i++) {
                call.run();
            }
            if (THREADS.getCurrentThreadAllocatedBytes() == before) {
                return;
            }
        }
        System.out.println(name + " allocates");
    }
}
