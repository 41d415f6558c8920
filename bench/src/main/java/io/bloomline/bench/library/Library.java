package io.bloomline.bench.library;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import org.agrona.concurrent.EpochClock;

/** The values of the benchmarks' {@code library} parameter. A name that ends in FAST has the {@code fast()} spec. */
public enum Library {
    BLOOMLINE("Bloomline"),
    BLOOMLINE_FAST("Bloomline `fast()`"),
    SINGLE_WRITER("Bloomline single writer"),
    SINGLE_WRITER_FAST("Bloomline single writer `fast()`"),
    MAPPED("Bloomline mapped"),
    MAPPED_FAST("Bloomline mapped `fast()`"),
    COUNTING("Bloomline counting"),
    GROWN("Bloomline grown 1,000-fold"),
    GROWN_FAST("Bloomline grown 1,000-fold `fast()`"),
    WINDOW("Bloomline window"),
    WINDOW_FAST("Bloomline window `fast()`"),
    MAPPED_WINDOW_FAST("Bloomline mapped window `fast()`"),
    GUAVA_READER("Bloomline on Guava's file"),
    SPARK_READER("Bloomline on Spark's file"),

    GUAVA("Guava"),
    FASTFILTER("FastFilter"),
    SPARK("Spark"),
    DATASKETCHES("DataSketches"),
    PARQUET("Parquet"),
    HIVE("Hive"),
    COMMONS("Commons Collections"),
    COMMONS_COUNTING("Commons counting"),
    COMMONS_LAYERED("Commons layered"),
    GUAVA_PAIR("Two rotating Guava filters"),
    CAFFEINE("Caffeine"),
    BARE_CAS("A bare CAS"),
    EMPTY_LOOP("An empty loop"),
    BOOST_MULTIBLOCK("Boost.Bloom multiblock (C++)"),
    BOOST_BLOCK("Boost.Bloom block (C++)");

    private static final int GROWTH = 1000;

    private final String label;

    Library(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean isOurs() {
        return compareTo(GUAVA) < 0;
    }

    /** Whether this is another project's filter, and so neither ours nor a baseline. */
    public boolean isPeer() {
        return !isOurs() && this != BARE_CAS && this != EMPTY_LOOP;
    }

    public boolean isNative() {
        return this == BOOST_MULTIBLOCK || this == BOOST_BLOCK;
    }

    /** Whether the filter forgets old keys, so that it never fills up. */
    public boolean isWindow() {
        return switch (this) {
            case WINDOW, WINDOW_FAST, MAPPED_WINDOW_FAST, COMMONS_LAYERED, GUAVA_PAIR, CAFFEINE -> true;
            default -> false;
        };
    }

    /** The spec of one of Bloomline's filters. */
    public FilterSpec spec(Sizing sizing) {
        FilterSpec spec = BloomlineAdapter.spec(sizing);
        return name().endsWith("_FAST") ? spec.fast() : spec;
    }

    Adapter<?> adapter(Sizing sizing) {
        FilterSpec spec = spec(sizing);
        return switch (this) {
            case BLOOMLINE, BLOOMLINE_FAST -> new BloomlineAdapter(sizing, spec, clock -> BloomFilter.allocate(spec));
            case SINGLE_WRITER, SINGLE_WRITER_FAST ->
                new BloomlineAdapter(sizing, spec, clock -> BloomFilter.allocateSingleWriter(spec));
            case MAPPED, MAPPED_FAST ->
                new BloomlineAdapter(sizing, spec, clock -> BloomFilter.openOrCreate(Scratch.newFile(), spec));
            case COUNTING -> new BloomlineAdapter(sizing, spec, clock -> CountingBloomFilter.allocate(spec));
            case GROWN, GROWN_FAST -> {
                FilterSpec first = spec(sizing.withKeys(sizing.keys() / GROWTH));
                yield new BloomlineAdapter(sizing, first, clock -> GrowingBloomFilter.allocate(first));
            }
            case WINDOW, WINDOW_FAST ->
                new BloomlineAdapter(sizing, spec, clock -> window(spec, clock).allocate());
            case MAPPED_WINDOW_FAST ->
                new BloomlineAdapter(sizing, spec, clock -> window(spec, clock).openOrCreate(Scratch.newFile()));
            case GUAVA_READER, SPARK_READER ->
                throw new IllegalArgumentException("a reader starts from a loaded filter");
            case GUAVA -> new GuavaAdapter(sizing);
            case FASTFILTER -> new FastFilterAdapter(sizing);
            case SPARK -> new SparkAdapter(sizing);
            case DATASKETCHES -> new DataSketchesAdapter(sizing);
            case PARQUET -> new ParquetAdapter(sizing);
            case HIVE -> new HiveAdapter(sizing);
            case COMMONS -> new CommonsAdapter.Simple(sizing);
            case COMMONS_COUNTING -> new CommonsAdapter.Counting(sizing);
            case COMMONS_LAYERED -> new CommonsAdapter.Layered(sizing);
            case GUAVA_PAIR -> new GuavaPairAdapter(sizing);
            case CAFFEINE -> new CaffeineAdapter(sizing);
            case BARE_CAS -> new BareCasAdapter(sizing);
            case EMPTY_LOOP -> new BloomlineAdapter.Unused(sizing, spec.fast());
            case BOOST_MULTIBLOCK, BOOST_BLOCK ->
                throw new IllegalArgumentException("Boost.Bloom is timed by a C++ program: see bench/run");
        };
    }

    private static WindowedBloomFilter.Builder window(FilterSpec spec, EpochClock clock) {
        return WindowedBloomFilter.builder(spec, TrafficClock.WINDOW).clock(clock);
    }
}
