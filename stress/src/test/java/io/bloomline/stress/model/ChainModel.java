package io.bloomline.stress.model;

import java.util.Set;
import java.util.TreeSet;
import org.agrona.collections.LongArrayList;
import org.agrona.collections.LongHashSet;

/**
 * The steps of {@code Chain.add} and {@code Rotator.rotate}, one shared access at a time. Racers add one key. A further
 * thread stands for whichever add retires the head, and may do so at any moment. A racer that finds the key in an older
 * generation of a window that renews is a refresher: it cannot win, but it writes to the head all the same.
 *
 * <p>A generation holds the key or does not, since the kernel completes a key in one CAS. Memory is sequentially
 * consistent, as it is for the volatile accesses that the real protocol uses. A whole state is one long.
 */
record ChainModel(int racers, int retirements, boolean forgets, boolean renews, Variant variant) {
    enum Variant {
        AS_BUILT,
        /** Every add that completes the key in its head wins. */
        NO_CLAIM,
        /** There is no flag, and an overtaken add competes again in the new head. */
        GOES_ROUND_AGAIN,
        /** Each retirement offers a fresh flag for a key that is still in flight. */
        FRESH_FLAGS,
        /** The adds in flight are listed before the head is marked as retired. */
        LISTS_FIRST,
        /** An add checks its head before it announces itself, and not after. */
        ANNOUNCES_LATE,
        /** An add withdraws its announcement as soon as it has written. */
        LEAVES_EARLY
    }

    private enum Add {
        READ_CHAIN,
        SCAN,
        ANNOUNCE,
        CHECK_HEAD,
        WRITE,
        RECHECK_HEAD,
        AWAIT_LIST,
        CLAIM,
        LEAVE,
        COPY_READ_CHAIN,
        DONE
    }

    /** A range of bits in a state. */
    private record Field(int shift, int width) {
        int of(long state) {
            return (int) (state >>> shift) & (1 << width) - 1;
        }

        boolean is(long state) {
            return of(state) != 0;
        }

        long set(long state, int value) {
            return state & ~((1L << width) - 1 << shift) | (long) value << shift;
        }

        long set(long state, boolean value) {
            return set(state, value ? 1 : 0);
        }

        /** The same field in a later element of an array. */
        Field at(int index, int stride) {
            return new Field(shift + index * stride, width);
        }
    }

    private static final Field HEAD = new Field(0, 2);
    private static final Field RETIRED_COUNT = new Field(2, 2);
    private static final Field RETIRER_STEP = new Field(4, 3);
    private static final Field KEY_LISTED = new Field(7, 1);
    private static final Field WINNERS = new Field(8, 2);
    private static final Field REFRESHED = new Field(10, 1);

    // For each generation. A flag is named for the generation that first inherited it, and 0 is none.
    private static final int GENERATION_BITS = 4;
    private static final Field HAS_KEY = new Field(11, 1);
    private static final Field INHERITED_FLAG = new Field(12, 2);
    private static final Field FLAG_CLAIMED = new Field(14, 1);

    // For each racer.
    private static final int RACER_BITS = 13;
    private static final Field STEP = new Field(23, 4);
    private static final Field MY_HEAD = new Field(27, 2);
    private static final Field CURSOR = new Field(29, 2);
    private static final Field SEEN_BEFORE = new Field(31, 1);
    private static final Field ENTITLED = new Field(32, 1);
    private static final Field ANNOUNCED = new Field(33, 1);
    private static final Field OVERTAKEN = new Field(34, 1);
    private static final Field COPYING = new Field(35, 1);

    ChainModel {
        if (racers > 3 || retirements > 2) {
            throw new IllegalArgumentException("a state has room for three racers and three generations");
        }
    }

    /** Visits every state that any interleaving reaches. */
    Findings search() {
        LongHashSet visited = new LongHashSet();
        LongArrayList pending = new LongArrayList();
        Set<Integer> winnerCounts = new TreeSet<>();
        boolean refreshed = false;
        pending.addLong(0);
        while (!pending.isEmpty()) {
            long state = pending.popLong();
            boolean moved = false;
            for (int thread = 0; thread <= racers; thread++) {
                long next = thread == racers ? retirerStep(state) : new Racer(thread, state).step();
                moved |= next != state;
                if (visited.add(next)) {
                    pending.addLong(next);
                }
            }
            if (!moved) {
                requireAllDone(state);
                winnerCounts.add(WINNERS.of(state));
                refreshed |= REFRESHED.is(state);
            }
        }
        return new Findings(winnerCounts, refreshed);
    }

    private void requireAllDone(long state) {
        for (int racer = 0; racer < racers; racer++) {
            if (STEP.at(racer, RACER_BITS).of(state) != Add.DONE.ordinal()) {
                throw new AssertionError("a deadlock in state " + Long.toHexString(state));
            }
        }
    }

    /** Marks the head as retired, reads each racer's announcement, and publishes the next head. */
    private long retirerStep(long state) {
        int head = HEAD.of(state);
        if (head == retirements) {
            return state;
        }
        int step = RETIRER_STEP.of(state);
        if (step > racers) {
            return publish(state, head);
        }
        long next = RETIRER_STEP.set(state, step + 1);
        boolean listsFirst = variant == Variant.LISTS_FIRST;
        if (step == (listsFirst ? racers : 0)) {
            return RETIRED_COUNT.set(next, head + 1);
        }
        boolean announced =
                ANNOUNCED.at(listsFirst ? step : step - 1, RACER_BITS).is(state);
        return KEY_LISTED.set(next, KEY_LISTED.is(state) || announced);
    }

    private long publish(long state, int oldHead) {
        int earlier = variant == Variant.FRESH_FLAGS
                ? 0
                : generation(INHERITED_FLAG, oldHead).of(state);
        int flag = !KEY_LISTED.is(state) ? 0 : earlier != 0 ? earlier : oldHead + 1;
        long next = generation(INHERITED_FLAG, oldHead + 1).set(state, flag);
        return HEAD.set(RETIRER_STEP.set(KEY_LISTED.set(next, false), 0), oldHead + 1);
    }

    private static Field generation(Field field, int index) {
        return field.at(index, GENERATION_BITS);
    }

    /** One racer's next step. A racer that must wait, or is done, leaves the state as it is. */
    private final class Racer {
        private final int index;
        private long state;

        Racer(int index, long state) {
            this.index = index;
            this.state = state;
        }

        long step() {
            int head = get(MY_HEAD);
            boolean retired = RETIRED_COUNT.of(state) > head;
            Add next = switch (Add.values()[get(STEP)]) {
                case READ_CHAIN -> readChain();
                case SCAN -> scan();
                case ANNOUNCE -> {
                    put(ANNOUNCED, 1);
                    yield variant == Variant.ANNOUNCES_LATE ? Add.WRITE : Add.CHECK_HEAD;
                }
                case CHECK_HEAD -> {
                    if (retired) {
                        put(ANNOUNCED, 0);
                        yield get(COPYING) == 1 ? Add.COPY_READ_CHAIN : Add.READ_CHAIN;
                    }
                    yield variant == Variant.ANNOUNCES_LATE ? Add.ANNOUNCE : Add.WRITE;
                }
                case WRITE -> write(head);
                case RECHECK_HEAD -> recheckHead(retired);
                case AWAIT_LIST -> HEAD.of(state) > head ? Add.CLAIM : Add.AWAIT_LIST;
                case CLAIM -> claim(head + get(OVERTAKEN));
                case LEAVE -> {
                    put(ANNOUNCED, 0);
                    yield forgets && get(OVERTAKEN) == 1 ? Add.COPY_READ_CHAIN : finish();
                }
                case COPY_READ_CHAIN -> HEAD.of(state) > head ? beginCopy() : Add.COPY_READ_CHAIN;
                case DONE -> Add.DONE;
            };
            put(STEP, next.ordinal());
            return state;
        }

        private Add readChain() {
            put(MY_HEAD, HEAD.of(state));
            // An overtaken add that goes round again keeps its verdict on the older generations, where it would find
            // itself.
            if (get(OVERTAKEN) == 0) {
                put(CURSOR, HEAD.of(state) + 1);
                put(SEEN_BEFORE, 0);
            }
            return Add.SCAN;
        }

        /** An overtaken add writes its key to the new head, as one that was seen before. */
        private Add beginCopy() {
            put(MY_HEAD, HEAD.of(state));
            put(SEEN_BEFORE, 1);
            put(COPYING, 1);
            return variant == Variant.ANNOUNCES_LATE ? Add.CHECK_HEAD : Add.ANNOUNCE;
        }

        private Add scan() {
            int cursor = get(CURSOR);
            if (cursor > 0) {
                put(CURSOR, cursor - 1);
                put(
                        SEEN_BEFORE,
                        get(SEEN_BEFORE) | generation(HAS_KEY, cursor - 1).of(state));
                return Add.SCAN;
            }
            if (!renews && get(SEEN_BEFORE) == 1) {
                return finish();
            }
            return variant == Variant.ANNOUNCES_LATE ? Add.CHECK_HEAD : Add.ANNOUNCE;
        }

        private Add write(int head) {
            boolean completed = !generation(HAS_KEY, head).is(state);
            state = generation(HAS_KEY, head).set(state, true);
            state = REFRESHED.set(state, REFRESHED.is(state) || completed && get(SEEN_BEFORE) > get(COPYING));
            put(ENTITLED, completed && get(SEEN_BEFORE) == 0 ? 1 : 0);
            if (variant == Variant.LEAVES_EARLY) {
                put(ANNOUNCED, 0);
            }
            return Add.RECHECK_HEAD;
        }

        private Add recheckHead(boolean retired) {
            put(OVERTAKEN, retired ? 1 : 0);
            if (retired && variant == Variant.GOES_ROUND_AGAIN) {
                return Add.READ_CHAIN;
            }
            return get(ENTITLED) == 0 ? Add.LEAVE : retired ? Add.AWAIT_LIST : Add.CLAIM;
        }

        private Add claim(int heir) {
            boolean hasFlags = variant != Variant.NO_CLAIM && variant != Variant.GOES_ROUND_AGAIN;
            int flag = hasFlags ? generation(INHERITED_FLAG, heir).of(state) : 0;
            if (flag == 0 || !generation(FLAG_CLAIMED, flag).is(state)) {
                state = WINNERS.set(state, WINNERS.of(state) + 1);
            }
            state = generation(FLAG_CLAIMED, flag).set(state, flag != 0);
            return Add.LEAVE;
        }

        /** Forgets the racer's locals, so that equal endings are one state. */
        private Add finish() {
            state = new Field(STEP.shift(), RACER_BITS).at(index, RACER_BITS).set(state, 0);
            return Add.DONE;
        }

        private int get(Field field) {
            return field.at(index, RACER_BITS).of(state);
        }

        private void put(Field field, int value) {
            state = field.at(index, RACER_BITS).set(state, value);
        }
    }

    /**
     * @param winnerCounts the numbers of winners that interleavings end with
     * @param refreshed whether a refresher was first to write the key to a new head in any of them
     */
    record Findings(Set<Integer> winnerCounts, boolean refreshed) {}
}
