package io.bloomline.offheap.chain;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.hash.Mixer;
import io.bloomline.layout.Census;
import io.bloomline.offheap.memory.Allocator;
import io.bloomline.offheap.memory.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A writer can be killed between any two steps, and a kill at a random moment seldom hits the gap that matters. */
class StorageOrderTest implements Storage {
    private final Allocator allocator = new Allocator(IllegalStateException::new);
    private final Schedule schedule = new WindowSchedule(FilterSpec.ofLongs(100, 1e-9), 1000, true);

    private @Nullable Rotator rotator;
    private @Nullable Generation listedHead;
    private long hash;
    private int newHeads;
    private int newTimes;

    @Test
    void aFileIsToldOfEachHeadAndTimeBeforeAnAddCanRelyOnIt() {
        Generation first = Generation.empty(
                schedule, schedule.first(), allocate(schedule.first().sizeInBytes()));
        rotator = new Rotator(schedule, this, allocator, Long.MAX_VALUE, () -> 0, List.of(first));
        Chain chain = new Chain(rotator);
        for (long time = 0; time < 5000; time += 50) {
            hash = Mixer.next(time + 1);
            chain.add(hash, time);
        }
        rotator.close().forEach(generation -> generation.bits().release());
        assertThat(newHeads).isEqualTo(20);
        assertThat(newTimes).isEqualTo(80);
    }

    @Override
    public Memory allocate(long bytes) {
        return allocator.zeroed(bytes);
    }

    @Override
    public void recordGenerations(Generation[] newestFirst) {
        Generation head = newestFirst[0];
        if (rotator != null && head != listedHead) {
            newHeads++;
            assertThat(rotator.view().head).as("the head that adds see").isNotSameAs(head);
            assertThat(head.census(Census.ALL_LINES).keys()).isZero();
        }
        listedHead = head;
    }

    @Override
    public void recordAdd(long time) {
        newTimes++;
        assertThat(listedHead.lastAdd()).as("the time that adds see").isLessThan(time);
        assertThat(listedHead.kernel.contains(hash)).isFalse();
    }
}
