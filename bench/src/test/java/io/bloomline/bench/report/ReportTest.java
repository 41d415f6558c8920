package io.bloomline.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.measure.Metric;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import io.bloomline.bench.run.Conditions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Matrix MATRIX = new Matrix(17, 25, 2, Mode.FULL);
    private static final Setup OURS = Setup.of(17, Library.BLOOMLINE, Matrix.SMALL);

    private static String nanos(Cell cell, double... iterations) {
        return Metric.NANOS.line(cell.name(), iterations);
    }

    @Test
    void aTimeIsTheMedianOfTheForksMedians() {
        Cell cell = OURS.cell(Op.LOOKUP);
        Results results = new Results(List.of(nanos(cell, 1, 2, 90), nanos(cell, 50, 60, 70), nanos(cell, 5, 3, 4, 6)));

        assertThat(results.nanos(cell)).isEqualTo(4.5);
        assertThat(results.nanos(OURS.cell(Op.ADD))).isNaN();
    }

    @Test
    void aBatchMeetsTheFastestPeerOnItsOwnJdk() {
        Results results = new Results(List.of(
                nanos(OURS.cell(Op.LOOKUP_BATCH), 4),
                nanos(OURS.with(Library.GUAVA).cell(Op.LOOKUP), 80),
                nanos(OURS.with(Library.HIVE).cell(Op.LOOKUP), 10),
                nanos(Setup.of(25, Library.SPARK, Matrix.SMALL).cell(Op.LOOKUP), 1)));

        assertThat(new Goals(results, MATRIX).lead(OURS.cell(Op.LOOKUP_BATCH), Library.PEERS, 2))
                .hasToString("2.50x met (goal 2x; Hive)");
    }

    @Test
    void scalingCountsBothThreads() {
        Setup large = Setup.of(17, Library.BLOOMLINE, Matrix.LARGE);
        Results results = new Results(List.of(nanos(large.cell(Op.ADD), 30), nanos(large.cell(Op.ADD, 2), 40)));

        assertThat(new Goals(results, MATRIX).tables().get("threadGoals").measuredLines())
                .singleElement()
                .asString()
                .endsWith("Add: 1.50x **missed** (goal 1.8x)");
    }

    @Test
    void aNearMissNeverReadsAsTheGoal() {
        assertThat(Check.atLeast(11.999, 12)).hasToString("11.9x **missed** (goal 12x)");
        assertThat(Check.atMost(1.1001, 1.1).toString()).startsWith("1.11x **missed**");
        assertThat(Check.atMost(Double.NaN, 1.1).isMet()).isFalse();
    }

    @Test
    void aRateFromFewFalsePositivesIsShownAsACount() {
        assertThat(Figures.rate(10_040, 1_000_000)).isEqualTo("1.00%");
        assertThat(Figures.rate(17, 20_000_000)).isEqualTo("17 in 20 million");
    }

    @Test
    void thePlannedCellsDecideEveryGoalAndFillEveryTable(@TempDir Path folder) throws Exception {
        List<String> lines = new ArrayList<>();
        for (Job job : MATRIX.jobs()) {
            String name = job.setup().name();
            lines.addAll(List.of(
                    Metric.BITS_PER_KEY.line(name, 10),
                    Metric.FALSE_POSITIVES.line(name, 100, 10_000),
                    Metric.GROWTH_MEMORY.line(name, 2),
                    Metric.VERSIONS.line(name, "g++")));
            for (Cell cell : job.cells()) {
                lines.addAll(List.of(
                        nanos(cell, 7),
                        Metric.BYTES_ALLOCATED.line(cell.name(), 0),
                        Metric.PERCENTILES.line(cell.name(), 1, 2, 3, 4)));
            }
        }

        assertThat(write(lines, folder)).contains("**missed**").doesNotContainIgnoringCase("not measured");
    }

    @Test
    void anEmptyRunStillGivesAPage(@TempDir Path folder) throws Exception {
        assertThat(write(List.of(), folder)).contains("not measured (goal 12x)", "Not measured in this run.");
    }

    private static String write(List<String> lines, Path folder) throws Exception {
        Conditions conditions = new Conditions(Map.of(
                "mode",
                "FULL",
                "threads",
                "2",
                "oldJdk",
                "17",
                "newJdk",
                "25",
                "machine",
                "<A & B> $1",
                "hugePages",
                "never",
                "hosts",
                "names",
                "peers",
                "peers",
                "jvms",
                "| JDK | |"));
        String page = Files.readString(new Page(new Results(lines), conditions).write(folder, ""));
        for (String chart : List.of("images/benchmark-headline.svg", "images/benchmark-sizes.svg")) {
            DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(folder.resolve(chart).toFile());
            assertThat(Files.readString(folder.resolve(chart))).doesNotContain("NaN");
            assertThat(page).contains(chart).doesNotContain("NaN", "{{");
        }
        return page;
    }
}
