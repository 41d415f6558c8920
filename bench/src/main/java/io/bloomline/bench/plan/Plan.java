package io.bloomline.bench.plan;

import static io.bloomline.bench.plan.Call.ADD;
import static io.bloomline.bench.plan.Call.BATCH_ADD;
import static io.bloomline.bench.plan.Call.BATCH_LOOKUP;
import static io.bloomline.bench.plan.Call.MISSES;
import static io.bloomline.bench.plan.Call.MIX;

import com.google.common.collect.Iterables;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import java.util.List;
import java.util.function.BiConsumer;

/** The cells that the page shows. A cell that is in several sections is run once. */
public final class Plan {
    /** A filter that fits in a core's own cache. */
    public static final long SMALL = 100_000;

    /** A filter that fits in no cache. */
    public static final long LARGE = 100_000_000;

    private static final long MEDIUM = 10_000_000;
    private static final long LARGE_WINDOW = 50_000_000;

    /** Caffeine takes too long to fill beyond this. */
    private static final long MEDIUM_WINDOW = 2_000_000;

    public static final List<Library> OTHER_PEERS =
            List.of(Library.SPARK, Library.DATASKETCHES, Library.PARQUET, Library.HIVE, Library.COMMONS);

    /** In the order in which they are run. */
    public static final List<Section> SECTIONS = List.of(
            section("headline", Plan::headline, SMALL, LARGE),
            section("peers", Plan::peers, SMALL, LARGE),
            section("jdk25", Plan::jdk25, SMALL, LARGE),
            section("text", Plan::text, SMALL, LARGE),
            section("rates", Plan::rates, SMALL, LARGE),
            section("latency", Plan::latency, LARGE_WINDOW),
            section("windows", Plan::windows, SMALL, MEDIUM_WINDOW, LARGE_WINDOW),
            section("embedded", Plan::embedded, 1000),
            section("foreign", Plan::foreign, SMALL, MEDIUM),
            section("crowded", Plan::crowded, SMALL),
            section("kinds", Plan::kinds, SMALL, MEDIUM),
            section("whole", Plan::whole, LARGE),
            section("forms", Plan::forms, SMALL),
            section("threads", Plan::threads, SMALL, LARGE),
            section("sizes", Plan::sizes, SMALL, 1_000_000, MEDIUM, LARGE));

    private Plan() {}

    public static Section section(String name) {
        return SECTIONS.stream()
                .filter(section -> section.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no section named " + name));
    }

    /** The headline gets several forks, since the same cell can differ from one JVM to the next. */
    public static int forks(Cell cell) {
        return !section("headline").cells().contains(cell) ? 1 : cell.setup().keys() == SMALL ? 3 : 2;
    }

    /** Hands {@code cells} a plain {@code fast()} filter of each size, from which it derives its rows. */
    private static Section section(String name, BiConsumer<Section, Setup> cells, long... sizes) {
        Section section = new Section(name);
        for (long keys : sizes) {
            cells.accept(section, Setup.of(Library.BLOOMLINE_FAST, keys));
        }
        return section;
    }

    private static void headline(Section section, Setup fast) {
        for (Setup ours : List.of(fast, fast.with(Library.BLOOMLINE))) {
            section.compare(ours, Library.FASTFILTER, MISSES, MIX, BATCH_LOOKUP, ADD, BATCH_ADD);
            section.compare(ours, Library.GUAVA, MISSES, MIX, ADD);
        }
        section.compare(fast.with(Library.SINGLE_WRITER_FAST), Library.FASTFILTER, ADD, BATCH_ADD);
        section.compare(fast, Library.BARE_CAS, ADD);
    }

    private static void peers(Section section, Setup fast) {
        for (Library library : Iterables.concat(List.of(Library.BLOOMLINE_FAST, Library.BLOOMLINE), OTHER_PEERS)) {
            section.time(fast.with(library), MISSES, MIX, ADD);
            if (fast.keys() == SMALL) {
                section.time(fast.with(library).with(Form.HOST), MIX);
            }
        }
    }

    private static void jdk25(Section section, Setup fastOn17) {
        Setup fast = fastOn17.with(Jvm.JDK_25);
        section.compare(fast, Library.FASTFILTER, MISSES, MIX);
        section.compare(fast, Library.BOOST_MULTIBLOCK, MISSES, MIX, BATCH_LOOKUP, ADD, BATCH_ADD);
        section.compare(fast, Library.BOOST_BLOCK, BATCH_LOOKUP);
        Setup tuned = fast.with(Jvm.TUNED);
        section.compare(tuned, Library.BOOST_MULTIBLOCK, BATCH_LOOKUP);
        if (fast.keys() == LARGE) {
            section.compare(tuned, Library.FASTFILTER, MISSES);
            section.compare(tuned, Library.BOOST_BLOCK, BATCH_LOOKUP);
        }
    }

    private static void text(Section section, Setup longs) {
        for (Setup fast : List.of(longs.with(Form.HOST), longs.with(Form.URL))) {
            section.compare(fast, Library.BLOOMLINE, MIX, BATCH_LOOKUP);
            section.compare(fast, Library.GUAVA, MIX);
            if (fast.keys() == SMALL) {
                section.compare(fast, Library.BLOOMLINE, ADD);
                section.compare(fast, Library.GUAVA, ADD);
                section.compare(fast, Library.FASTFILTER, MIX, ADD);
            }
        }
    }

    private static void rates(Section section, Setup atOnePercent) {
        for (Setup fast : List.of(atOnePercent.withRate(1e-6), atOnePercent.withRate(1e-9))) {
            // A large filter at the lowest rate takes too long to fill for its lookups.
            boolean addsOnly = fast.keys() == LARGE && fast.rate() < 1e-6;
            Call[] calls = addsOnly ? new Call[] {ADD} : new Call[] {MISSES, ADD};
            section.compare(fast, Library.BLOOMLINE, calls);
            if (fast.keys() == SMALL) {
                section.compare(fast, Library.GUAVA, calls);
            }
        }
        if (atOnePercent.keys() == SMALL) {
            section.compare(atOnePercent.withRate(1e-3), Library.FASTFILTER, MISSES, ADD);
            section.compare(atOnePercent.withRate(1e-6), Library.PARQUET, MISSES, ADD);
        }
    }

    private static void latency(Section section, Setup fast) {
        for (Library library : List.of(
                Library.EMPTY_LOOP,
                Library.BLOOMLINE_FAST,
                Library.MAPPED_FAST,
                Library.WINDOW_FAST,
                Library.GROWN_FAST,
                Library.GUAVA)) {
            section.time(fast.with(library), Call.LATENCY);
        }
        section.time(fast.with(Library.EMPTY_LOOP), Call.LATENCY_ALONE);
        section.time(fast.with(Library.WINDOW_FAST), Call.LATENCY_ALONE);
    }

    private static void windows(Section section, Setup plain) {
        Setup window = plain.with(Library.WINDOW_FAST);
        section.compare(window, Library.GUAVA_PAIR, MISSES, ADD);
        if (window.keys() != LARGE_WINDOW) {
            section.compare(window, Library.CAFFEINE, MISSES, ADD);
        }
        if (window.keys() == SMALL) {
            section.compare(window, Library.COMMONS_LAYERED, MISSES, ADD);
            section.compare(window.withRate(1e-6), Library.GUAVA_PAIR, MISSES, ADD);
        }
        if (window.keys() != MEDIUM_WINDOW) {
            section.compare(window, Library.WINDOW, MISSES, ADD);
            section.compare(window.withRate(1e-6), Library.WINDOW, MISSES, ADD);
            section.compare(window.with(Library.MAPPED_WINDOW_FAST), window, MISSES, ADD);
        }
    }

    private static void embedded(Section section, Setup fast) {
        section.compare(fast, Library.GUAVA, Call.ASK_MANY, Call.OPEN_MANY);
        section.compare(fast.with(Library.BLOOMLINE), Library.GUAVA, Call.ASK_MANY, Call.OPEN_MANY);
    }

    private static void foreign(Section section, Setup longs) {
        for (Setup keys : longs.keys() == SMALL ? List.of(longs, longs.with(Form.HOST)) : List.of(longs)) {
            section.compare(keys.with(Library.GUAVA_READER), Library.GUAVA, MIX);
            section.compare(keys.with(Library.SPARK_READER), Library.SPARK, MIX);
        }
    }

    private static void crowded(Section section, Setup fast) {
        for (Setup ours : List.of(fast, fast.with(Library.BLOOMLINE))) {
            section.compare(ours.inCrowd(), ours, MISSES, MIX, BATCH_LOOKUP, ADD);
        }
        Setup singleWriter = fast.with(Library.SINGLE_WRITER_FAST);
        section.compare(singleWriter.inCrowd(), singleWriter, ADD);
        section.compare(fast.with(Form.HOST).inCrowd(), fast.with(Form.HOST), MIX);
    }

    private static void kinds(Section section, Setup fast) {
        for (Library kind : List.of(Library.GROWN_FAST, Library.GROWN, Library.COUNTING)) {
            section.compare(fast.with(kind), Library.GUAVA, MIX, ADD);
        }
        section.compare(fast.with(Library.MAPPED_FAST), fast, MIX, ADD);
        if (fast.keys() == SMALL) {
            section.compare(fast.with(Library.COUNTING), Library.COMMONS_COUNTING, MIX, ADD);
        }
    }

    private static void whole(Section section, Setup fast) {
        section.time(fast, Call.ARRAY_COPY, Call.UNION, Call.OPEN, Call.LOAD);
        section.time(fast.with(Library.SINGLE_WRITER_FAST), Call.UNION);
    }

    private static void forms(Section section, Setup fast) {
        for (Form form : Form.values()) {
            if (form != Form.LONG && form != Form.URL) {
                section.time(fast.with(form), MIX);
                section.time(fast.with(form).with(Library.BLOOMLINE), MIX);
            }
        }
        section.time(fast.with(Form.BYTES).with(Library.FASTFILTER), MIX);
    }

    private static void threads(Section section, Setup fast) {
        for (Setup one : List.of(fast, fast.with(Library.GUAVA))) {
            section.time(one, MISSES, ADD);
            section.time(one.onTwoThreads(), MISSES, ADD);
        }
    }

    private static void sizes(Section section, Setup fast) {
        for (Library library : List.of(Library.BLOOMLINE_FAST, Library.BLOOMLINE, Library.FASTFILTER, Library.GUAVA)) {
            section.time(fast.with(library), MIX, ADD);
        }
    }
}
