package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;

/** Bills a click only the first time that a user makes it. One thread's view of a shared filter. */
public final class FirstClicks {
    // snippet start
    record Click(long userId, String campaign, String placement) {}

    private final MembershipFilter seen;
    private final Key key; // holds state, so each thread has its own

    FirstClicks(MembershipFilter seen) {
        this.seen = seen;
        key = seen.newKey();
    }

    boolean isFirst(Click click) {
        return seen.add(key.clear().put(click.userId()).put(click.campaign()).put(click.placement()));
    }
    // snippet end

    public static void main(String[] args) {
        try (BloomFilter seen = BloomFilter.allocate(FilterSpec.ofBytes(1_000_000, 1e-6))) {
            FirstClicks clicks = new FirstClicks(seen);
            Click click = new Click(7, "spring", "top");
            for (Click next : new Click[] {click, new Click(7, "springt", "op"), click}) {
                System.out.println(clicks.isFirst(next) ? "billed" : "a repeat");
            }
        }
    }
}
