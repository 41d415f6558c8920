package io.bloomline.bench.report;

import static io.bloomline.bench.library.Library.BLOOMLINE;
import static io.bloomline.bench.library.Library.GUAVA;
import static io.bloomline.bench.plan.Matrix.GOAL_SIZES;
import static io.bloomline.bench.plan.Matrix.ON_JVM;
import static io.bloomline.bench.plan.Matrix.SMALL;
import static io.bloomline.bench.plan.Matrix.USUAL_OPS;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every table of measurements on the page. */
final class Timings {
    private final Results results;
    private final Matrix matrix;
    private final int jdk;
    private final TimingTable usual;

    Timings(Results results, Matrix matrix) {
        this.results = results;
        this.matrix = matrix;
        this.jdk = matrix.oldJdk();
        this.usual = TimingTable.of(results, USUAL_OPS, 1);
    }

    /** By the names that the page's template gives them. */
    Map<String, String> tables() {
        Map<String, String> tables = new HashMap<>();
        tables.put(
                "sizes",
                each(
                        Matrix.SIZES,
                        "",
                        keys -> usual.render(Stream.concat(onEveryJdk(ON_JVM, keys), rows(Library.NATIVE, keys)))));
        TimingTable answers = TimingTable.of(results, List.of(Op.HITS, Op.MISSES, Op.BRANCH, Op.REPEAT), 1);
        tables.put("answers", each(GOAL_SIZES, "", keys -> answers.render(rows(ON_JVM, keys))));
        tables.put("rates", Matrix.LOW_RATES.stream().map(this::atRate).collect(Collectors.joining("\n")));
        tables.put("hostNames", inForm(Form.STRING) + "\n" + inForm(Form.BYTES));
        tables.put(
                "forms",
                usual.render(
                        EnumSet.range(Form.ACCENTED, Form.PAIR).stream().map(Setup.of(jdk, BLOOMLINE, SMALL)::with)));
        tables.put(
                "threads",
                TimingTable.of(results, USUAL_OPS, matrix.threads())
                        .render(Matrix.THREAD_SIZES.stream()
                                .flatMap(keys -> rows(List.of(BLOOMLINE, GUAVA, Library.FASTFILTER), keys))));
        tables.put("contention", contention());
        tables.put("latency", latency());
        tables.put("kinds", kinds());
        tables.put(
                "mapped",
                usual.render(GOAL_SIZES.stream()
                        .flatMap(keys -> rows(List.of(Library.SMALL_PAGES, Library.MAPPED), keys))));
        tables.put(
                "crowded",
                usual.render(matrix.jobs().stream()
                        .filter(job -> job.section() == Section.CROWDED)
                        .map(Job::setup)));
        tables.put("arrays", arrays());
        return tables;
    }

    private String atRate(double rate) {
        String suffix = " at " + Setup.of(jdk, BLOOMLINE, SMALL).atRate(rate).rateName();
        return each(GOAL_SIZES, suffix, keys -> usual.render(rows(ON_JVM, keys).map(setup -> setup.atRate(rate))));
    }

    private String inForm(Form form) {
        List<Library> libraries = new ArrayList<>(ON_JVM);
        libraries.add(1, Library.CITY);
        return each(
                GOAL_SIZES,
                " as " + form.label(),
                keys -> (keys == SMALL ? usual : TimingTable.of(results, List.of(Op.LOOKUP, Op.LOOKUP_BATCH), 1))
                        .render(rows(libraries, keys).map(setup -> setup.with(form))));
    }

    private String contention() {
        List<TimingTable.Column> columns = List.of(
                new TimingTable.Column(Op.HOT_ADD, 1),
                new TimingTable.Column(Op.HOT_ADD, matrix.threads()),
                new TimingTable.Column(Op.BESIDE_WRITER, 1));
        return new TimingTable(results, columns).render(atomicFilters());
    }

    private String kinds() {
        List<Library> libraries = new ArrayList<>(Library.KINDS);
        libraries.addAll(List.of(GUAVA, Library.COMMONS_LAYERED, Library.COMMONS_COUNTING));
        TimingTable table = TimingTable.of(results, List.of(Op.LOOKUP, Op.ADD), 1, matrix.threads());
        return each(Matrix.KIND_SIZES, "", keys -> table.render(rows(libraries, keys)));
    }

    private String latency() {
        Table table = new Table(3, List.of("", "Keys", "Call", "p50", "p99", "p99.99", "Calls timed"));
        for (Setup setup : atomicFilters().toList()) {
            for (Op op : Op.LATENCIES) {
                Cell cell = setup.cell(op);
                if (Double.isFinite(results.percentile(cell, 0))) {
                    List<String> row = new ArrayList<>(List.of(
                            op == Op.CLOCK_LATENCY ? "" : setup.library().label(),
                            Figures.count(setup.keys()),
                            op.label()));
                    IntStream.range(0, 4)
                            .forEach(index -> row.add(Figures.format("%,.0f", results.percentile(cell, index))));
                    table.add(row);
                }
            }
        }
        return table.toString();
    }

    private String arrays() {
        Table table = new Table(
                1,
                Stream.concat(Stream.of("GB/s"), matrix.jdks().stream().map(each -> "JDK " + each))
                        .toList());
        for (Op op : Op.WHOLE_ARRAY) {
            Stream<String> speeds = onEveryJdk(List.of(BLOOMLINE), Matrix.LARGE)
                    .map(setup -> Figures.plain(1 / results.nanos(setup.cell(op))));
            table.add(Stream.concat(Stream.of(op.label()), speeds).toList());
        }
        return table.toString();
    }

    private Stream<Setup> atomicFilters() {
        return GOAL_SIZES.stream().flatMap(keys -> rows(List.of(BLOOMLINE, GUAVA), keys));
    }

    private Stream<Setup> rows(List<Library> libraries, long keys) {
        return libraries.stream().map(library -> Setup.of(jdk, library, keys));
    }

    private Stream<Setup> onEveryJdk(List<Library> libraries, long keys) {
        return libraries.stream().flatMap(library -> matrix.jdks().stream().map(each -> Setup.of(each, library, keys)));
    }

    private static String each(List<Long> sizes, String suffix, LongFunction<String> table) {
        return sizes.stream()
                .map(keys -> "### " + Figures.keys(keys) + suffix + "\n\n" + table.apply(keys))
                .collect(Collectors.joining("\n"));
    }
}
