package io.bloomline.stress.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The soak's checks can fail. */
class SoakChecksTest {
    @Test
    void aRoundPassesOnASoundFilter() throws InterruptedException {
        assertThat(runRound("no such method", false).adds.sum()).isEqualTo(3L * Round.KEYS);
    }

    @Test
    void aRoundNoticesAFalseNegative() {
        assertThatThrownBy(() -> runRound("mightContain", false)).hasMessageContaining("a false negative");
    }

    @Test
    void aRoundNoticesTwoWinners() {
        assertThatThrownBy(() -> runRound("add", true)).hasMessageContaining("two winners");
    }

    @Test
    void aSteadyLeakIsGrowthButWarmUpAndOneSpikeAreNot() {
        List<Long> leak =
                LongStream.range(0, 20).map(i -> 100 + 4 * i << 20).boxed().toList();
        List<Long> settled = LongStream.range(0, 20)
                .map(i -> (i < 5 ? 100L : i == 18 ? 900L : 200L) << 20)
                .boxed()
                .toList();
        assertThat(ResidentMemory.growth(leak)).isGreaterThan(ResidentMemory.SLACK_BYTES);
        assertThat(ResidentMemory.growth(settled)).isZero();
    }

    /** Runs a round on a filter in which one method always gives one answer. */
    private Tally runRound(String liar, boolean lie) throws InterruptedException {
        BloomFilter real = BloomFilter.allocate(FilterSpec.ofLongs(Round.KEYS, 1e-9));
        MembershipFilter filter = (MembershipFilter) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {MembershipFilter.class}, (proxy, method, args) -> {
                    // A failed round leaves its saver running, so nothing is written that the test would have to clear
                    // up.
                    Object answer = method.getName().equals("save") ? null : method.invoke(real, args);
                    return method.getName().equals(liar) ? lie : answer;
                });
        Tally tally = new Tally();
        try (Crew crew = new Crew()) {
            new Round(filter, false, 0, tally).fill(crew, Path.of("unwritten"), file -> real.copy(), key -> {});
        }
        return tally;
    }
}
