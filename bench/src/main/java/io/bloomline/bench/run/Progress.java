package io.bloomline.bench.run;

import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import io.bloomline.bench.report.Figures;
import io.bloomline.bench.report.Results;
import java.util.stream.Collectors;

/** A job's results in one line, for whoever watches the run. */
final class Progress {
    private Progress() {}

    static String describe(Job job, Results results) {
        return results.whySkipped(job.setup())
                .orElseGet(() -> job.cells().stream()
                        .map(cell -> describe(cell, results))
                        .collect(Collectors.joining("  ")));
    }

    private static String describe(Cell cell, Results results) {
        String name = Setup.word(cell.op()) + (cell.threads() > 1 ? "/t" + cell.threads() : "");
        if (Op.LATENCIES.contains(cell.op())) {
            return name + " p99 " + Figures.plain(results.percentile(cell, 1));
        }
        double nanos = results.nanos(cell);
        return name + " "
                + (Op.WHOLE_ARRAY.contains(cell.op()) ? Figures.plain(1 / nanos) + " GB/s" : Figures.plain(nanos));
    }
}
