package io.bloomline.offheap.chain;

import io.bloomline.offheap.kernel.LineGroup;
import io.bloomline.offheap.kernel.Stage;
import java.util.Arrays;
import java.util.List;

/**
 * A chain's generations from one change of head to the next, and the lookups over them. Time is the later of the clock
 * and the head's youngest stamp, so a clock that steps back ages nothing.
 */
final class Lineup {
    final Generation head;

    /** Newest first. */
    final Generation[] generations;

    private final Generation oldest;
    private final long lifetime;
    private final LineGroup newest;

    /** How many generations {@link #newest} may answer for: none until they are all cleared, since it reads raw bits. */
    private volatile int grouped;

    Lineup(List<Generation> newestFirst, long lifetime) {
        this.lifetime = lifetime;
        generations = newestFirst.toArray(Generation[]::new);
        head = generations[0];
        oldest = generations[generations.length - 1];
        newest = LineGroup.ofLeading(
                newestFirst.stream().map(generation -> generation.kernel).toList());
    }

    long timeAt(long clock) {
        return Math.max(clock, head.youngest());
    }

    boolean contains(long hash, long now) {
        int count = generations.length;
        if (grouped == count && oldest.isLive(now, lifetime)) {
            return newest.anyContains(hash, count) != 0;
        }
        return containsInParts(hash, liveCount(now));
    }

    private boolean containsInParts(long hash, int live) {
        int asked = Math.min(live, regroup());
        int holders = asked > 0 ? newest.anyContains(hash, asked) : 0;
        for (int i = asked; i < live; i++) {
            holders += generations[i].contains(hash) ? 1 : 0;
        }
        return holders != 0;
    }

    private int regroup() {
        int size = newest.size();
        if (grouped < size) {
            for (int i = 0; i < size; i++) {
                if (!generations[i].isAllCleared()) {
                    return i;
                }
            }
            grouped = size;
        }
        return size;
    }

    /** Looks up one stage, from the generation {@code first} on: a word for each key, which is zero if it is present. */
    long[] missingAll(int first, long[] hashes, int from, int count, long now) {
        Stage stage = Stage.ofThread();
        long[] missing = stage.merged();
        Arrays.fill(missing, 0, count, -1);
        for (int i = first, live = liveCount(now); i < live; i++) {
            generations[i].zeroWherePresent(missing, hashes, from, count, stage);
        }
        return missing;
    }

    /** Generations expire oldest first, so this seldom looks at more than one. */
    private int liveCount(long now) {
        int live = generations.length;
        while (live > 0 && !generations[live - 1].isLive(now, lifetime)) {
            live--;
        }
        return live;
    }
}
