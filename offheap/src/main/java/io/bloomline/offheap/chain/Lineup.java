package io.bloomline.offheap.chain;

import io.bloomline.batch.Stage;
import io.bloomline.layout.LineGroup;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /** At each index, the generations up to that one. It ends before the first that is not direct. */
    private final LineGroup[] groups;

    /** The group of all generations, once they are all cleared: it reads raw bits. */
    private volatile @Nullable LineGroup whole;

    Lineup(List<Generation> newestFirst, long lifetime) {
        this.lifetime = lifetime;
        generations = newestFirst.toArray(Generation[]::new);
        head = generations[0];
        oldest = generations[generations.length - 1];
        int direct = 0;
        while (direct < generations.length && LineGroup.takes(generations[direct].kernel)) {
            direct++;
        }
        groups = new LineGroup[direct];
        for (int i = 0; i < direct; i++) {
            groups[i] = new LineGroup(generations[i].kernel, i == 0 ? null : groups[i - 1]);
        }
    }

    long timeAt(long clock) {
        return Math.max(clock, head.youngest());
    }

    /** Returns 1 if a live generation holds the hash, and otherwise 0. */
    int anyContains(long hash, long now) {
        LineGroup all = whole;
        return all != null && oldest.isLive(now, lifetime) ? all.anyContains(hash) : anyPartContains(hash, now);
    }

    private int anyPartContains(long hash, long now) {
        int live = liveCount(now);
        int grouped = 0;
        while (grouped < Math.min(live, groups.length) && generations[grouped].isAllCleared()) {
            grouped++;
        }
        if (grouped == generations.length) {
            whole = groups[grouped - 1];
        }
        int found = grouped > 0 ? groups[grouped - 1].anyContains(hash) : 0;
        for (int i = grouped; i < live && found == 0; i++) {
            found = generations[i].contains(hash) ? 1 : 0;
        }
        return found;
    }

    /** Looks up one stage, from the generation {@code first} on: a word for each key, which is zero if it is present. */
    long[] missingAll(int first, long[] hashes, int from, int count, long now, Stage stage) {
        long[] missing = stage.merged;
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
