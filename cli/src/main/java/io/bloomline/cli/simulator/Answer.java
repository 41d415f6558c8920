package io.bloomline.cli.simulator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the filter says about one key, and why. For an add, this is what it said just before. */
record Answer(String key, Verdict verdict, List<Bit> bits) {
    enum Verdict {
        DEFINITELY_ABSENT,
        PRESENT,
        FALSE_POSITIVE
    }

    /** One of the key's bits, with the key that first set it, or null if it is clear. */
    record Bit(int index, @Nullable String supplier) {}
}
