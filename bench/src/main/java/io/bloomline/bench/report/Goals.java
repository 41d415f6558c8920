package io.bloomline.bench.report;

import static io.bloomline.bench.library.Library.BLOOMLINE;
import static io.bloomline.bench.plan.Matrix.GOAL_SIZES;
import static io.bloomline.bench.plan.Matrix.KIND_SIZES;
import static io.bloomline.bench.plan.Matrix.LARGE;
import static io.bloomline.bench.plan.Matrix.SMALL;
import static io.bloomline.bench.plan.Op.ADD;
import static io.bloomline.bench.plan.Op.ADD_BATCH;
import static io.bloomline.bench.plan.Op.LOOKUP;
import static io.bloomline.bench.plan.Op.LOOKUP_BATCH;

import io.bloomline.FilterSpec;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Section;
import io.bloomline.bench.plan.Setup;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The project's goals, each judged by the results. The only figures written here are the goals themselves. */
final class Goals {
    private static final List<Library> GUAVA = List.of(Library.GUAVA);
    private static final List<Library> BOOST = List.of(Library.BOOST_MULTIBLOCK, Library.BOOST_BLOCK);
    private static final List<Library> HASHING_PEERS = Library.PEERS.stream()
            .filter(peer -> peer != Library.FASTFILTER && peer != Library.COMMONS)
            .toList();

    private final Results results;
    private final Matrix matrix;
    private final int jdk;

    Goals(Results results, Matrix matrix) {
        this.results = results;
        this.matrix = matrix;
        this.jdk = matrix.oldJdk();
    }

    /** By the names that the page's template gives them. */
    Map<String, GoalTable> tables() {
        Map<String, GoalTable> tables = new LinkedHashMap<>();
        tables.put("speedGoals", speed());
        tables.put("floorGoals", floors());
        tables.put("threadGoals", threads());
        tables.put("kindGoals", kinds());
        tables.put("crowdedGoals", crowded());
        tables.put("mappedGoals", mapped());
        tables.put("arrayGoals", arrays());
        tables.put("memoryGoals", memory());
        return tables;
    }

    private GoalTable speed() {
        return new GoalTable("The peer's time over Bloomline's", bySize(GOAL_SIZES))
                .add("Add, against Guava", leads(jdk, Form.LONG, ADD, GUAVA, 12, 8))
                .add("Lookup, against Guava", leads(jdk, Form.LONG, LOOKUP, GUAVA, 12, 6))
                .add("Lookup, against the fastest JVM peer", leads(jdk, Form.LONG, LOOKUP, Library.PEERS, 2, 1.1))
                .add(
                        "Batch lookup on JDK 17, against the fastest JVM peer",
                        leads(17, Form.LONG, LOOKUP_BATCH, Library.PEERS, 2, 3))
                .add(
                        "Batch lookup on JDK 25, against the fastest JVM peer",
                        leads(25, Form.LONG, LOOKUP_BATCH, Library.PEERS, 5, 4))
                .add(
                        "Batch add on JDK 25, against the fastest JVM peer",
                        leads(25, Form.LONG, ADD_BATCH, Library.PEERS, 1, 2.5))
                .add(
                        "Batch lookup on JDK 25, against Boost.Bloom's fastest mode",
                        leads(25, Form.LONG, LOOKUP_BATCH, BOOST, 1, 1))
                .add("Lookup of a `String`, against Guava", leads(jdk, Form.STRING, LOOKUP, GUAVA, 3, 3))
                .add(
                        "Batch lookup of `byte[]` keys, against the fastest JVM peer",
                        leads(jdk, Form.BYTES, LOOKUP_BATCH, Library.PEERS, 2, 3))
                .add(
                        "The same, among peers that hash such keys themselves",
                        leads(jdk, Form.BYTES, LOOKUP_BATCH, HASHING_PEERS, 2, 3));
    }

    private GoalTable floors() {
        return new GoalTable("The least that the project accepts", Stream.of("Measured"))
                .add("Add at 100 thousand keys, against Guava", lead(ours(SMALL).cell(ADD), GUAVA, 8))
                .add(
                        "Lookup at 100 thousand keys, against Guava",
                        lead(ours(SMALL).cell(LOOKUP), GUAVA, 8))
                .add(
                        "Batch lookup at 100 million keys, against FastFilter",
                        lead(ours(LARGE).cell(LOOKUP_BATCH), List.of(Library.FASTFILTER), 2));
    }

    private GoalTable threads() {
        int threads = matrix.threads();
        return new GoalTable("On distinct keys", Matrix.USUAL_OPS.stream().map(Op::label))
                .add(
                        threads + " threads' throughput over one's, at 100 million keys",
                        Matrix.USUAL_OPS.stream()
                                .map(op -> Check.atLeast(
                                        threads
                                                * ratio(
                                                        ours(LARGE).cell(op),
                                                        ours(LARGE).cell(op, threads)),
                                        9 * threads / 10.0)));
    }

    private GoalTable kinds() {
        GoalTable table = new GoalTable(
                "Guava's time over this kind's",
                bySize(KIND_SIZES).flatMap(size -> Stream.of(size, size + ", " + matrix.threads() + " threads")));
        for (Library kind : List.of(Library.WINDOWED, Library.GROWING, Library.GROWN, Library.COUNTING)) {
            for (Op op : List.of(LOOKUP, ADD)) {
                table.add(
                        kind.label() + ": " + Setup.word(op),
                        KIND_SIZES.stream()
                                .flatMap(keys -> Stream.of(1, matrix.threads())
                                        .map(threads ->
                                                lead(Setup.of(jdk, kind, keys).cell(op, threads), GUAVA, 2))));
            }
        }
        return table;
    }

    private GoalTable crowded() {
        GoalTable table = new GoalTable(
                "A crowded JVM's time over a clean one's",
                Matrix.USUAL_OPS.stream().map(Op::label));
        for (Job job : matrix.jobs()) {
            if (job.section() == Section.CROWDED) {
                Setup crowded = job.setup();
                table.add(
                        crowded.form().label() + " keys on JDK " + crowded.jdk(),
                        job.cells().stream()
                                .map(cell -> Check.atMost(
                                        ratio(cell, crowded.with(BLOOMLINE).cell(cell.op())), 1.2)));
            }
        }
        return table;
    }

    private GoalTable mapped() {
        GoalTable table = new GoalTable("A mapped file's time over private memory's", bySize(GOAL_SIZES));
        for (Library privately : List.of(BLOOMLINE, Library.SMALL_PAGES)) {
            for (Op op : List.of(LOOKUP, LOOKUP_BATCH)) {
                table.add(
                        op.label() + ", private memory in " + (privately == BLOOMLINE ? "huge" : "small") + " pages",
                        GOAL_SIZES.stream()
                                .map(keys -> Check.atMost(
                                        ratio(
                                                Setup.of(jdk, Library.MAPPED, keys)
                                                        .cell(op),
                                                Setup.of(jdk, privately, keys).cell(op)),
                                        1.1)));
            }
        }
        return table;
    }

    private GoalTable arrays() {
        GoalTable table = new GoalTable(
                "Speed, or its ratio to memory bandwidth",
                matrix.jdks().stream().map(each -> "JDK " + each));
        List<Setup> setups = matrix.jdks().stream()
                .map(each -> Setup.of(each, BLOOMLINE, LARGE))
                .toList();
        for (Op op : List.of(Op.OPEN, Op.LOAD)) {
            table.add(
                    op.label(),
                    setups.stream()
                            .map(setup -> Check.atLeast(1 / results.nanos(setup.cell(op)), 2)
                                    .in(" GB/s")));
        }
        for (Op op : EnumSet.range(Op.UNION, Op.STATS)) {
            table.add(
                    op.label(),
                    setups.stream()
                            .map(setup -> Check.atLeast(
                                    Math.min(
                                            ratio(setup.cell(Op.MEMORY_COPY), setup.cell(op)),
                                            ratio(setup.cell(Op.MEMORY_COMPARE), setup.cell(op))),
                                    0.5)));
        }
        return table;
    }

    private GoalTable memory() {
        Setup grown = Setup.of(jdk, Library.GROWN, Matrix.MEDIUM);
        return new GoalTable("Memory", Stream.of("Measured"))
                .add(
                        "Bytes that a call allocates, on a plain filter, the most in any cell",
                        allocation(library -> !Library.KINDS.contains(library)))
                .add(
                        "The same, on the other kinds, apart from adds that open a generation",
                        allocation(Library.KINDS::contains))
                .add(
                        "A plain filter over the textbook's, the most at rates from 1e-1 to 1e-9 and at these sizes",
                        Check.atMost(mostMemoryOverClassic(), 1.2))
                .add("A windowed filter over a plain one", Check.atMost(mostMemoryOverPlain(Library.WINDOWED), 2.3))
                .add("A counting filter over a plain one", Check.atMost(mostMemoryOverPlain(Library.COUNTING), 5))
                .add(
                        "A growing filter over a plain one of the right size, averaged over 1,000-fold growth to 10 million keys",
                        Check.atMost(results.growthMemory(grown), 3))
                .add(
                        "Its measured rate after that growth, over the rate asked for",
                        Check.atMost(results.falsePositives(grown) / results.rateProbes(grown) / grown.rate(), 1));
    }

    private Check allocation(Predicate<Library> among) {
        Predicate<Cell> opensGenerations = cell -> cell.op() == ADD
                && Library.KINDS.contains(cell.setup().library())
                && cell.setup().library() != Library.COUNTING;
        double most = matrix.jobs().stream()
                .filter(job ->
                        job.setup().library().isOurs() && among.test(job.setup().library()))
                .flatMap(job -> job.cells().stream())
                .filter(opensGenerations.negate())
                .mapToDouble(results::bytesAllocated)
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN);
        return Check.atMost(most < Figures.STRAY_BYTES ? 0 : most, 0).in("");
    }

    private static double mostMemoryOverClassic() {
        return Matrix.SIZES.stream()
                .flatMapToDouble(keys -> IntStream.rangeClosed(1, 9)
                        .mapToDouble(exponent -> Math.pow(10, -exponent))
                        .map(rate -> Byte.SIZE
                                * FilterSpec.ofLongs(keys, rate).sizeInBytes()
                                / (keys * Sizing.classicBitsPerKey(rate))))
                .max()
                .orElseThrow();
    }

    private double mostMemoryOverPlain(Library kind) {
        return KIND_SIZES.stream()
                .mapToDouble(keys -> results.bitsPerKey(Setup.of(jdk, kind, keys)) / results.bitsPerKey(ours(keys)))
                .max()
                .orElseThrow();
    }

    private Stream<Check> leads(int onJdk, Form form, Op op, List<Library> peers, double small, double large) {
        return Stream.of(
                lead(Setup.of(onJdk, BLOOMLINE, SMALL).with(form).cell(op), peers, small),
                lead(Setup.of(onJdk, BLOOMLINE, LARGE).with(form).cell(op), peers, large));
    }

    /** A batch call meets each peer's single calls too, since few have batches and these are not always faster. */
    Check lead(Cell ours, List<Library> peers, double goal) {
        Op single = ours.op() == LOOKUP_BATCH ? LOOKUP : ours.op() == ADD_BATCH ? ADD : ours.op();
        return peers.stream()
                .flatMap(peer -> Stream.of(ours.op(), single)
                        .map(op -> ours.setup().with(peer).cell(op, ours.threads())))
                .filter(cell -> Double.isFinite(results.nanos(cell)))
                .min(Comparator.comparingDouble(results::nanos))
                .map(fastest -> Check.atLeast(ratio(fastest, ours), goal)
                        .noting(peers.size() > 1 ? fastest.setup().library().label() : ""))
                .orElse(Check.atLeast(Double.NaN, goal));
    }

    private double ratio(Cell numerator, Cell denominator) {
        return results.nanos(numerator) / results.nanos(denominator);
    }

    private Setup ours(long keys) {
        return Setup.of(jdk, BLOOMLINE, keys);
    }

    private static Stream<String> bySize(List<Long> sizes) {
        return sizes.stream().map(Figures::keys);
    }
}
