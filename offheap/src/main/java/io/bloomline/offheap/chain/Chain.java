package io.bloomline.offheap.chain;

import io.bloomline.batch.Stage;
import io.bloomline.layout.Census;
import io.bloomline.offheap.MemoryLimitException;
import io.bloomline.offheap.memory.InFlight;
import io.bloomline.offheap.memory.Machine;
import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/*
 * One winner across a change of head. An add is entitled to win if it found the key in no older generation and then
 * completed it in the head. Without a change of head the kernel entitles one add at most. Across one there can be
 * two: a straggler that completes the key in the old head, and a newcomer that looked there too early and completes
 * it in the new head. Sending the straggler to compete in the new head does not settle it, since a third add may have
 * seen the straggler's bits and merely refreshed the key there, and then nobody wins.
 *
 * So an add announces its key before it writes, and whoever retires the head lists the announced keys,
 * each with one prize. An entitled add of a listed key wins only if it takes the prize. An add that still finds its
 * head in office after writing needs none: every later add sees its bits.
 */

/** Fixed generations, consulted together and written at the head. A chain that never forgets passes 0 as the time. */
public final class Chain {
    // What an attempt to add comes to.
    private static final int LOST = 0;
    private static final int WON = 1;
    private static final int HEAD_CHANGED = 2;

    private final long lifetime;
    private final long slice;
    private final boolean forgets;
    private final long ceiling;
    private final StorePool pool;
    private final InFlight announced = new InFlight();

    /** Replaced whole under this object's lock, and null once closed. */
    private volatile @Nullable Lineup lineup;

    private volatile boolean refusedGrowth;

    private Chain(Schedule schedule, long ceiling, List<Generation> generations) {
        this.ceiling = ceiling;
        lifetime = schedule.lifetimeMillis();
        lineup = new Lineup(generations, lifetime);
        slice = schedule.sliceMillis();
        forgets = lifetime != Schedule.FOREVER;
        long held = generations.stream()
                .mapToLong(each -> each.plan().sizeInBytes())
                .sum();
        pool = new StorePool(schedule, ceiling, held);
    }

    public static Chain allocate(Schedule schedule, long ceiling) {
        if (ceiling < schedule.minimumBytes()) {
            throw new IllegalArgumentException("maxBytes is " + ceiling + ", but the planned load needs "
                    + schedule.minimumBytes() + " (" + Machine.describe(schedule.minimumBytes()) + ")");
        }
        GenerationPlan plan = schedule.first();
        // Zeroed so that its pages are committed, and count when the next filter asks what the machine has left.
        Memory bits = Memory.allocateZeroed(plan.sizeInBytes());
        Machine.require(schedule.minimumBytes() - plan.sizeInBytes());
        // A window's time starts with its first add, so that a clock may be set after the filter is made.
        long time = schedule.lifetimeMillis() == Schedule.FOREVER ? 0 : Generation.NEVER;
        return new Chain(schedule, ceiling, List.of(Generation.restore(plan, bits, time, time)));
    }

    /** Takes over generations from a file, newest first. */
    public static Chain restore(Schedule schedule, long ceiling, List<Generation> generations) {
        generations.get(0).recount();
        return new Chain(schedule, ceiling, generations);
    }

    /** Wait-free in a chain that never forgets. A window's lookup starts again if the head changed under it. */
    public boolean contains(long hash, long clock) {
        while (true) {
            Lineup chain = open();
            int found = chain.anyContains(hash, chain.timeAt(clock));
            if (isStill(chain)) {
                return found != 0;
            }
        }
    }

    /** Answers one stage into {@code found}, from index {@code at}, and counts the trues. */
    public int containsAll(long[] hashes, int from, int count, boolean[] found, int at, Stage stage, long clock) {
        Lineup chain;
        long[] missing;
        do {
            chain = open();
            missing = chain.missingAll(0, hashes, from, count, chain.timeAt(clock), stage);
        } while (!isStill(chain));
        return Stage.math().report(missing, count, found, at);
    }

    /** Lock-free, except that it may wait while another thread opens a generation or clears a block of a new one. */
    public boolean add(long hash, long clock) {
        int outcome;
        do {
            Lineup chain = open();
            // Asking the head as well changes no outcome, and its cache miss then overlaps the others'.
            outcome = tryAdd(chain, hash, chain.anyContains(hash, chain.timeAt(clock)) != 0, clock);
        } while (outcome == HEAD_CHANGED);
        return outcome == WON;
    }

    /** Adds one stage in order, with its results into {@code isNew} from index {@code at}, and counts the trues. */
    public int addAll(long[] hashes, int from, int count, boolean[] isNew, int at, Stage stage, long clock) {
        Lineup chain = open();
        long[] missingBefore = chain.missingAll(1, hashes, from, count, chain.timeAt(clock), stage);
        chain.head.kernel.prefetch(hashes, from, count, stage);
        int trues = 0;
        for (int i = 0; i < count; i++) {
            long hash = hashes[from + i];
            int outcome = lineup == chain ? tryAdd(chain, hash, missingBefore[i] == 0, clock) : HEAD_CHANGED;
            boolean won = outcome == HEAD_CHANGED ? add(hash, clock) : outcome == WON;
            isNew[at + i] = won;
            trues += won ? 1 : 0;
        }
        return trues;
    }

    /** Adds to this chain's head, given whether the key was found in a look that covered the older generations. */
    private int tryAdd(Lineup chain, long hash, boolean seenBefore, long clock) {
        if (!forgets && seenBefore) {
            return LOST;
        }
        Generation head = chain.head;
        long now = chain.timeAt(clock);
        if (head.retired || now - head.openedAt() >= slice || head.isFull() && !head.contains(hash)) {
            advance(chain, clock);
            return HEAD_CHANGED;
        }
        head.stamp(now);
        int ticket = announced.enter(Stragglers.tokenOf(hash));
        boolean won;
        boolean straggled;
        try {
            if (head.retired) {
                return HEAD_CHANGED;
            }
            boolean entitled = head.add(hash) & !seenBefore;
            straggled = wasRetired(head);
            won = entitled && (straggled ? leftBehindBy(head) : head.inherited).claim(hash);
        } finally {
            announced.leave(ticket);
        }
        if (straggled && forgets) {
            copyToHead(hash, now);
        }
        return won ? WON : LOST;
    }

    /** A retired generation may be dropped on the strength of an older stamp, so a straggler's key must move on. */
    private void copyToHead(long hash, long now) {
        while (true) {
            Lineup chain = open();
            Generation head = chain.head;
            head.stamp(now);
            head.add(hash);
            if (!wasRetired(head)) {
                return;
            }
            advance(chain, now);
        }
    }

    private synchronized void advance(Lineup chain, long clock) {
        if (open() != chain) {
            return;
        }
        Generation head = chain.head;
        long now = chain.timeAt(clock);
        List<Generation> kept = new ArrayList<>();
        List<Store> expired = new ArrayList<>();
        for (Generation generation : chain.generations) {
            // Adds may still be stamping and writing the head, unless it is a window's placeholder.
            boolean inUse = generation == head && head.youngest() != Generation.NEVER || generation.pins > 0;
            if (inUse || generation.isLive(now, lifetime)) {
                kept.add(generation);
            } else {
                expired.add(generation.store);
            }
        }
        Store store;
        try {
            store = pool.exchange(expired, kept.isEmpty() ? chain.generations : kept.toArray(Generation[]::new));
        } catch (MemoryLimitException e) {
            refusedGrowth = true;
            throw e;
        }
        refusedGrowth = false;
        head.retired = true;
        head.leftBehind = head.inherited.followedBy(announced.snapshot());
        kept.add(0, Generation.open(store, chain.timeAt(clock), head.leftBehind));
        lineup = new Lineup(kept, lifetime);
    }

    private synchronized Stragglers leftBehindBy(Generation retired) {
        return retired.leftBehind;
    }

    /** The fence keeps earlier reads of bits from drifting past the check that vouches for them. */
    private static boolean wasRetired(Generation head) {
        VarHandle.acquireFence();
        return head.retired;
    }

    /** False if a store may have been reused, and so cleared, under the reads made since {@code chain} was read. */
    private boolean isStill(Lineup chain) {
        VarHandle.acquireFence();
        return !forgets || lineup == chain;
    }

    public Census census(long maxLines, long clock) {
        Generation[] live = pin(clock);
        try {
            long now = Math.max(clock, live[0].youngest());
            Census total = Census.EMPTY;
            for (Generation generation : live) {
                if (generation.isLive(now, lifetime)) {
                    total = total.plus(generation.census(maxLines));
                }
            }
            return total;
        } finally {
            unpin(live);
        }
    }

    /** Hands the head and the live generations, newest first, to a reader, and reuses none of them meanwhile. */
    public void read(long clock, Reader reader) throws IOException {
        Generation[] live = pin(clock);
        try {
            reader.read(List.of(live));
        } finally {
            unpin(live);
        }
    }

    private synchronized Generation[] pin(long clock) {
        Lineup chain = open();
        long now = chain.timeAt(clock);
        List<Generation> live = new ArrayList<>();
        for (Generation generation : chain.generations) {
            if (generation == chain.head || generation.isLive(now, lifetime)) {
                generation.pins++;
                live.add(generation);
            }
        }
        return live.toArray(Generation[]::new);
    }

    private synchronized void unpin(Generation[] live) {
        for (Generation generation : live) {
            generation.pins--;
        }
    }

    public long heldBytes() {
        return pool.heldBytes();
    }

    public long ceiling() {
        return ceiling;
    }

    /** Whether the latest attempt to open a generation found no memory. */
    public boolean refusedGrowth() {
        return refusedGrowth;
    }

    public boolean isClosed() {
        return lineup == null;
    }

    private Lineup open() {
        Lineup chain = lineup;
        if (chain == null) {
            throw new IllegalStateException("the filter is closed");
        }
        return chain;
    }

    public synchronized void close() {
        Lineup chain = lineup;
        lineup = null;
        if (chain != null) {
            for (Generation generation : chain.generations) {
                generation.store.abandon();
            }
            pool.abandon();
        }
    }

    /** Reads pinned generations. */
    public interface Reader {
        void read(List<Generation> newestFirst) throws IOException;
    }
}
