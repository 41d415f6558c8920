package io.bloomline.bench.plan;

import io.bloomline.bench.library.Library;
import java.util.ArrayList;
import java.util.List;

/** A part of the page that can be run alone: its cells, and the pairs of them whose ratio it shows. */
public record Section(String name, List<Cell> cells, List<Comparison> comparisons) {
    public record Comparison(Cell ours, Cell theirs) {}

    Section(String name) {
        this(name, new ArrayList<>(), new ArrayList<>());
    }

    /** Adds these calls on one filter. */
    void time(Setup setup, Call... calls) {
        for (Call call : calls) {
            if (!cells.contains(setup.cell(call))) {
                cells.add(setup.cell(call));
            }
        }
    }

    /** Adds these calls on both filters, and their ratios. */
    void compare(Setup ours, Setup theirs, Call... calls) {
        for (Call call : calls) {
            compare(ours.cell(call), theirs.cell(call));
        }
    }

    void compare(Setup ours, Library theirs, Call... calls) {
        compare(ours, ours.with(theirs), calls);
    }

    void compare(Cell ours, Cell theirs) {
        time(ours.setup(), ours.call());
        time(theirs.setup(), theirs.call());
        comparisons.add(new Comparison(ours, theirs));
    }
}
