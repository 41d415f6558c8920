package io.bloomline.bench.plan;

import static io.bloomline.bench.library.Library.BLOOMLINE;
import static io.bloomline.bench.library.Library.FASTFILTER;
import static io.bloomline.bench.library.Library.GUAVA;
import static io.bloomline.bench.plan.Op.ADD;
import static io.bloomline.bench.plan.Op.ADD_BATCH;
import static io.bloomline.bench.plan.Op.LOOKUP;
import static io.bloomline.bench.plan.Op.LOOKUP_BATCH;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What is measured. Each section varies one thing about the usual case, since the cross product would take days.
 *
 * @param oldJdk the release on which everything runs
 * @param newJdk the release on which the goals' cells run as well; the same if there is only one
 */
public record Matrix(int oldJdk, int newJdk, int threads, Mode mode) {
    public static final long TINY = 10_000;
    public static final long SMALL = 100_000;
    public static final long MEDIUM = 10_000_000;
    public static final long LARGE = 100_000_000;
    public static final long BILLION = 1_000_000_000;
    public static final List<Long> SIZES = List.of(TINY, SMALL, MEDIUM, LARGE, BILLION);
    public static final List<Long> GOAL_SIZES = List.of(SMALL, LARGE);
    public static final List<Long> KIND_SIZES = List.of(SMALL, MEDIUM);
    public static final List<Long> THREAD_SIZES = List.of(TINY, SMALL, MEDIUM, LARGE);
    public static final List<Double> LOW_RATES = List.of(1e-3, 1e-6);
    public static final List<Op> USUAL_OPS = List.of(LOOKUP, LOOKUP_BATCH, ADD, ADD_BATCH);
    public static final List<Library> ON_JVM =
            Stream.concat(Stream.of(BLOOMLINE), Library.PEERS.stream()).toList();

    private static final List<Op> LOOKUPS = List.of(LOOKUP, LOOKUP_BATCH);
    private static final List<Library> RIVALS = List.of(BLOOMLINE, FASTFILTER, GUAVA);

    public List<Integer> jdks() {
        return Stream.of(oldJdk, newJdk).distinct().toList();
    }

    public List<Job> jobs() {
        return Arrays.stream(Section.values())
                .flatMap(section -> jobs(section).stream())
                .toList();
    }

    private List<Job> jobs(Section section) {
        Jobs jobs = new Jobs(section);
        Consumer<Jobs> lister = switch (section) {
            case TARGETS -> this::targets;
            case KEYS -> this::keys;
            case CALLS -> this::calls;
            case THREADS -> this::threads;
            case KINDS -> this::kinds;
            case MAPPED -> this::mapped;
            case ARRAYS -> this::arrays;
            case CROWDED -> this::crowded;
            case LATENCY -> this::latency;
            case RATES -> this::rates;
            case SIZES -> this::sizes;
        };
        lister.accept(jobs);
        return jobs.listed;
    }

    private void targets(Jobs jobs) {
        for (long keys : GOAL_SIZES) {
            for (int jdk : jdks()) {
                RIVALS.forEach(library ->
                        jobs.add(Setup.of(jdk, library, keys), library != GUAVA || jdk == oldJdk, USUAL_OPS));
            }
            Library.NATIVE.forEach(
                    library -> jobs.add(Setup.of(oldJdk, library, keys), library != Library.LINE_READ, USUAL_OPS));
        }
    }

    private void keys(Jobs jobs) {
        for (long keys : GOAL_SIZES) {
            List<Op> ops = keys == SMALL ? USUAL_OPS : LOOKUPS;
            for (Form form : List.of(Form.STRING, Form.BYTES)) {
                if (keys == SMALL) {
                    jobs.add(Setup.of(oldJdk, Library.CITY, keys).with(form), false, LOOKUPS);
                }
                Library rival = form == Form.STRING ? GUAVA : FASTFILTER;
                for (Library library : ON_JVM) {
                    Setup setup = Setup.of(oldJdk, library, keys).with(form);
                    boolean decidesGoal = library == BLOOMLINE || library == rival;
                    if (decidesGoal || keys == SMALL || mode != Mode.QUICK) {
                        jobs.add(setup, decidesGoal, ops);
                    }
                }
            }
        }
        for (Form form : EnumSet.range(Form.ACCENTED, Form.PAIR)) {
            jobs.add(Setup.of(oldJdk, BLOOMLINE, SMALL).with(form), false, List.of(LOOKUP, LOOKUP_BATCH, ADD));
        }
    }

    private void calls(Jobs jobs) {
        for (long keys : GOAL_SIZES) {
            for (Library library : ON_JVM) {
                jobs.add(
                        Setup.of(oldJdk, library, keys),
                        false,
                        List.of(LOOKUP, Op.HITS, Op.MISSES, Op.BRANCH, ADD, Op.REPEAT));
                if (!RIVALS.contains(library) && newJdk != oldJdk && mode != Mode.QUICK) {
                    jobs.add(Setup.of(newJdk, library, keys), false, USUAL_OPS);
                }
            }
        }
    }

    private void threads(Jobs jobs) {
        for (long keys : mode == Mode.QUICK ? GOAL_SIZES : THREAD_SIZES) {
            for (Library library : RIVALS) {
                Setup setup = Setup.of(oldJdk, library, keys);
                List<Cell> cells = new ArrayList<>(cells(setup, library == FASTFILTER ? LOOKUPS : USUAL_OPS, threads));
                if (library != FASTFILTER && GOAL_SIZES.contains(keys)) {
                    cells.addAll(cells(setup, List.of(Op.HOT_ADD), 1, threads));
                    cells.add(setup.cell(Op.BESIDE_WRITER));
                }
                jobs.add(setup, cells, library == BLOOMLINE && keys == LARGE);
            }
        }
    }

    private void kinds(Jobs jobs) {
        for (long keys : KIND_SIZES) {
            for (Library library :
                    Stream.concat(Stream.of(GUAVA), Library.KINDS.stream()).toList()) {
                Setup setup = Setup.of(oldJdk, library, keys);
                jobs.add(setup, cells(setup, List.of(LOOKUP, ADD), 1, threads), true);
            }
            jobs.add(Setup.of(oldJdk, Library.COMMONS_LAYERED, keys), false, USUAL_OPS);
            jobs.add(Setup.of(oldJdk, Library.COMMONS_COUNTING, keys), false, USUAL_OPS);
        }
    }

    private void mapped(Jobs jobs) {
        for (long keys : GOAL_SIZES) {
            jobs.add(Setup.of(oldJdk, Library.MAPPED, keys), true, USUAL_OPS);
            jobs.add(Setup.of(oldJdk, Library.SMALL_PAGES, keys), true, USUAL_OPS);
        }
    }

    private void arrays(Jobs jobs) {
        jdks().forEach(jdk -> jobs.add(Setup.of(jdk, BLOOMLINE, LARGE), false, List.copyOf(Op.WHOLE_ARRAY)));
    }

    private void crowded(Jobs jobs) {
        jdks().forEach(jdk -> jobs.add(Setup.of(jdk, Library.CROWDED, SMALL), true, USUAL_OPS));
        jobs.add(Setup.of(oldJdk, Library.CROWDED, SMALL).with(Form.STRING), true, LOOKUPS);
    }

    private void latency(Jobs jobs) {
        for (long keys : GOAL_SIZES) {
            jobs.add(Setup.of(oldJdk, BLOOMLINE, keys), false, List.copyOf(Op.LATENCIES));
            jobs.add(Setup.of(oldJdk, GUAVA, keys), false, List.of(Op.LOOKUP_LATENCY, Op.ADD_LATENCY));
        }
    }

    private void rates(Jobs jobs) {
        for (long keys : mode == Mode.QUICK ? List.of(SMALL) : GOAL_SIZES) {
            for (double rate : LOW_RATES) {
                ON_JVM.forEach(
                        library -> jobs.add(Setup.of(oldJdk, library, keys).atRate(rate), false, USUAL_OPS));
            }
        }
    }

    private void sizes(Jobs jobs) {
        for (long keys : mode == Mode.QUICK ? List.of(MEDIUM) : List.of(TINY, MEDIUM, BILLION)) {
            ON_JVM.forEach(library -> jobs.add(Setup.of(oldJdk, library, keys), false, USUAL_OPS));
            if (newJdk != oldJdk) {
                jobs.add(Setup.of(newJdk, BLOOMLINE, keys), false, USUAL_OPS);
            }
            jobs.add(Setup.of(oldJdk, Library.BOOST_MULTIBLOCK, keys), false, USUAL_OPS);
            jobs.add(Setup.of(oldJdk, Library.LINE_READ, keys), false, USUAL_OPS);
        }
    }

    /** Whether the library has such a call at all. */
    public static boolean offers(Library library, Op op) {
        if (library == Library.LINE_READ) {
            return op == LOOKUP_BATCH;
        }
        return !op.isBatch() || library.isOurs() || Library.NATIVE.contains(library);
    }

    private static List<Cell> cells(Setup setup, List<Op> ops, int... threadCounts) {
        return ops.stream()
                .filter(op -> offers(setup.library(), op))
                .flatMap(op -> Arrays.stream(threadCounts).mapToObj(count -> setup.cell(op, count)))
                .toList();
    }

    private static final class Jobs {
        private final List<Job> listed = new ArrayList<>();
        private final Section section;

        Jobs(Section section) {
            this.section = section;
        }

        void add(Setup setup, boolean decidesGoal, List<Op> ops) {
            add(setup, cells(setup, ops, 1), decidesGoal);
        }

        void add(Setup setup, List<Cell> cells, boolean decidesGoal) {
            listed.add(new Job(
                    section,
                    setup,
                    cells.stream().sorted(Comparator.comparing(Cell::op)).toList(),
                    decidesGoal));
        }
    }
}
