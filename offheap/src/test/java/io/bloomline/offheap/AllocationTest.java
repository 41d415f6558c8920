package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.bloomline.FilterSpec;
import io.bloomline.KeyBatch;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.batch.Stage;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No call leaves garbage, with no help from escape analysis. */
class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int MAX_ROUNDS = 20;

    /** A whole stage, and enough of another to take the staged loops too. */
    private static final int STAGED_KEYS = Stage.KEYS + 20;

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
            int calls = kind == Kind.PLAIN || kind == Kind.FAST ? 200_000 : 10_000;
            // One filter outgrows the cache and the other has several slices, since batches treat both differently.
            try (MembershipFilter longs = kind.create(KeyType.LONG, 100_000_000 / 8, 0.01);
                    MembershipFilter bytes = kind.create(KeyType.BYTES, 10_000, 1e-6)) {
                long[] next = {0};
                report(kind + " long", calls, () -> {
                    longs.add(next[0]++);
                    longs.mightContain(next[0]);
                });
                long[] keys = new long[STAGED_KEYS];
                boolean[] results = new boolean[STAGED_KEYS];
                KeyBatch batch = bytes.newBatch(STAGED_KEYS);
                for (int size : new int[] {4, STAGED_KEYS}) {
                    report(kind + " batch of " + size, calls / 100, () -> {
                        batch.clear();
                        for (int i = 0; i < size; i++) {
                            keys[i] = next[0]++;
                            batch.add(0, keys[i] % 1000);
                        }
                        longs.mightContainAll(keys, 0, size, results);
                        longs.addAll(keys, 0, size, null);
                        bytes.mightContainAll(batch, results);
                        bytes.addAll(batch, results);
                    });
                }
                reportKeyForms(kind.toString(), calls / 2, bytes);
                if (longs instanceof CountingBloomFilter counting) {
                    report("remove", calls, () -> counting.remove(--next[0]));
                }
            }
        }
        reportKeyForms(
                "ignoring case",
                10_000,
                BloomFilter.allocate(FilterSpec.ofBytes(100, 0.01).ignoringCase()));
    }

    private static void reportKeyForms(String name, int calls, MembershipFilter filter) {
        KeyBatch batch = filter.newBatch(1);
        for (String text : List.of("Sixteen bytes ok", "订单0001", "é".repeat(3000))) {
            for (KeyForm form : KeyForm.allOf(text)) {
                report(name + " " + form.name(), calls / (1 + text.length() / 30), () -> {
                    form.add().test(filter);
                    form.lookup().test(filter);
                    form.append().accept(batch.clear());
                });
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
