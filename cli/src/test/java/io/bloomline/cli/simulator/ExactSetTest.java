package io.bloomline.cli.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactSetTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** 3,072 keys are the most that a table of 4,096 slots takes. */
    @ParameterizedTest
    @CsvSource({"key-, 3072, 4096", "key-, 3073, 8192", "Müller-, 3000, 4096", "订单订单订单, 3000, 4096"})
    void theSizeIsWhatTheJvmAllocatesForSuchASet(String prefix, int count, int slots) {
        assumeTrue(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("UseCompressedOops")
                .getValue()
                .equals("true"));
        String[] numbers = IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
        ExactSet exact = new ExactSet();
        for (String number : numbers) {
            exact.add(prefix + number);
            exact.add(prefix + number);
        }

        // The least of several tries, since the JVM allocates on this thread too while it compiles.
        long allocated = Long.MAX_VALUE;
        for (int round = 0; round < 10; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            Set<String> real = new HashSet<>(slots);
            for (String number : numbers) {
                // This allocates the key's String and array, and nothing else.
                real.add(prefix.concat(number));
            }
            allocated = Math.min(allocated, THREADS.getCurrentThreadAllocatedBytes() - before);
            assertThat(real).hasSize(exact.size());
        }

        assertThat(exact.sizeInBytes()).isCloseTo(allocated, withinPercentage(1));
    }
}
