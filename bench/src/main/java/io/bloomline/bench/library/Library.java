package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
import java.util.List;

/** Everything that has a row in the report. */
public enum Library {
    BLOOMLINE("Bloomline"),
    GUAVA("Guava"),
    FASTFILTER("FastFilter"),
    SPARK("Spark"),
    DATASKETCHES("DataSketches"),
    PARQUET("Parquet"),
    HIVE("Hive"),
    COMMONS("Commons Collections"),
    CITY("Bloomline with `CITY_64`"),
    MAPPED("Bloomline, mapped"),
    SMALL_PAGES("Bloomline, small pages"),
    CROWDED("Bloomline, crowded JVM"),
    WINDOWED("Windowed, cached clock"),
    WINDOWED_SYSTEM("Windowed, system clock"),
    GROWING("Growing, right size"),
    GROWN("Growing, 1,000-fold"),
    COUNTING("Counting"),
    COMMONS_LAYERED("Commons layered"),
    COMMONS_COUNTING("Commons counting"),
    BOOST_MULTIBLOCK("Boost.Bloom multiblock"),
    BOOST_BLOCK("Boost.Bloom block"),
    LINE_READ("Memory limit");

    public static final List<Library> PEERS = List.of(GUAVA, FASTFILTER, SPARK, DATASKETCHES, PARQUET, HIVE, COMMONS);
    public static final List<Library> KINDS = List.of(WINDOWED, WINDOWED_SYSTEM, GROWING, GROWN, COUNTING);
    public static final List<Library> NATIVE = List.of(BOOST_MULTIBLOCK, BOOST_BLOCK, LINE_READ);

    private final String label;

    Library(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean isOurs() {
        return KINDS.contains(this)
                || List.of(BLOOMLINE, CITY, MAPPED, SMALL_PAGES, CROWDED).contains(this);
    }

    /** Whether only an experiment can tell the memory that this library needs for a rate. */
    public boolean needsCalibration() {
        return this == FASTFILTER || this == PARQUET || this == HIVE;
    }

    public Adapter<?> adapter(Form form) {
        return switch (this) {
            case BLOOMLINE, SMALL_PAGES, CROWDED -> new BloomlineKinds.Plain();
            case CITY -> new BloomlineKinds.CityHashed();
            case MAPPED -> new BloomlineKinds.Mapped();
            case WINDOWED -> new BloomlineKinds.Windowed(false);
            case WINDOWED_SYSTEM -> new BloomlineKinds.Windowed(true);
            case GROWING -> BloomlineKinds.Replaced.growing(1);
            case GROWN -> BloomlineKinds.Replaced.growing(1000);
            case COUNTING -> BloomlineKinds.Replaced.counting();
            case GUAVA -> GuavaAdapter.of(form);
            case FASTFILTER -> new FastFilterAdapter();
            case SPARK -> new SparkAdapter();
            case DATASKETCHES -> new DataSketchesAdapter();
            case PARQUET -> new ParquetAdapter();
            case HIVE -> new HiveAdapter();
            case COMMONS -> new CommonsAdapter.Simple();
            case COMMONS_LAYERED -> new CommonsAdapter.Layered();
            case COMMONS_COUNTING -> new CommonsAdapter.Counting();
            case BOOST_MULTIBLOCK, BOOST_BLOCK, LINE_READ -> throw new OutOfReach("does not run on the JVM");
        };
    }
}
