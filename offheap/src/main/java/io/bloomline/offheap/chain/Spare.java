package io.bloomline.offheap.chain;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The generation that will be a chain's next head, and the view that it will have. Guarded by the chain's lock. */
final class Spare {
    private final Schedule schedule;
    private final ArrayPool pool;
    private @Nullable Generation generation;

    private @Nullable View nextView;

    /** The view that {@link #nextView} follows. */
    private @Nullable View base;

    Spare(Schedule schedule, ArrayPool pool) {
        this.schedule = schedule;
        this.pool = pool;
    }

    boolean isMade() {
        return generation != null;
    }

    /** Whether it is made, and has the size of this plan. */
    boolean suits(@Nullable GenerationPlan plan) {
        return generation != null && plan != null && generation.plan().capacity() == plan.capacity();
    }

    /** Makes the largest spare that the schedule allows and the ceiling has room for. Returns false if there is none. */
    boolean make(View view, long clock, boolean headFills) {
        if (view.generations.length >= Storage.MAX_GENERATIONS) {
            return false;
        }
        GenerationPlan plan;
        for (int halvings = 0; (plan = schedule.next(view, clock, headFills, halvings)) != null; halvings++) {
            if (suits(plan)) {
                return true;
            }
            if (pool.hasRoomFor(
                    plan.sizeInBytes(),
                    generation == null ? 0 : generation.bits().size())) {
                giveBack();
                generation = Generation.empty(schedule, plan, pool.take(plan.sizeInBytes()));
                return true;
            }
        }
        return false;
    }

    /** The given view with the spare as its head. Asked again for the same view, it makes no garbage. */
    View viewAfter(View view) {
        if (nextView == null || base != view) {
            nextView = view.withNewHead(Objects.requireNonNull(generation));
            base = view;
        }
        return nextView;
    }

    /** Hands the spare over, as the head of the view that follows this one. */
    View take(View view) {
        View next = viewAfter(view);
        forget();
        return next;
    }

    void giveBack() {
        if (generation != null) {
            pool.giveBack(generation.bits());
        }
        forget();
    }

    private void forget() {
        generation = null;
        nextView = null;
        base = null;
    }
}
