package io.bloomline.stress.subject;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The planner still gives the shapes that the hazards aim at. */
class RealTargetsTest {
    private static final int PAGE_BYTES = 4096;

    @Test
    void theFastSubjectsTakeOneWordAndSeveral() {
        assertThat(Keys.wordsOf(RealTargets.ONE_WORD, Keys.KEY))
                .hasSize(1)
                .isEqualTo(Keys.wordsOf(RealTargets.ONE_WORD, Keys.NEIGHBOUR));
        assertThat(Keys.wordsOf(RealTargets.SLICED_WORDS, Keys.KEY)).hasSizeGreaterThan(1);
    }

    /** An array's first and last pages are shared with other allocations, and so stay. */
    @Test
    void aCloseDiscardsAPageThatTheKeyNeeds() {
        for (MembershipFilter filter : List.of(
                BloomFilter.allocate(RealTargets.PAGES_OF_LINES),
                BloomFilter.allocate(RealTargets.PAGES_OF_WORDS),
                CountingBloomFilter.allocate(RealTargets.PAGES_OF_COUNTERS))) {
            long size = filter.stats().sizeInBytes();
            assertThat(Keys.placesOf(filter, Keys.KEY, Byte.SIZE))
                    .anyMatch(offset -> offset >= PAGE_BYTES && offset < size - PAGE_BYTES);
        }
    }
}
