package io.bloomline.bench.plan;

import java.util.List;
import java.util.function.Predicate;

/**
 * The cells that share a process and its filter.
 *
 * @param decidesGoal whether the job is repeated in later passes
 */
public record Job(Section section, Setup setup, List<Cell> cells, boolean decidesGoal) {
    public Job keeping(Predicate<Cell> wanted) {
        return new Job(section, setup, cells.stream().filter(wanted).toList(), decidesGoal);
    }
}
