package io.bloomline.bench.plan;

import io.bloomline.bench.library.Library;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A part of the page that can be run alone: its cells, and the pairs of them whose ratio it shows. */
public record Section(String name, Set<Cell> cells, List<Comparison> comparisons) {
    public record Comparison(Cell ours, Cell theirs) {
        public long keys() {
            return ours.setup().keys();
        }
    }

    Section(String name) {
        this(name, new LinkedHashSet<>(), new ArrayList<>());
    }

    /** Adds these calls on one filter. */
    void time(Setup setup, Call... calls) {
        for (Call call : calls) {
            cells.add(setup.cell(call));
        }
    }

    /** Adds these calls on both filters, and their ratios. */
    void compare(Setup ours, Setup theirs, Call... calls) {
        time(ours, calls);
        time(theirs, calls);
        for (Call call : calls) {
            comparisons.add(new Comparison(ours.cell(call), theirs.cell(call)));
        }
    }

    void compare(Setup ours, Library theirs, Call... calls) {
        compare(ours, ours.with(theirs), calls);
    }
}
