package io.bloomline.interop;

/** Another library's file format. */
public enum ForeignFormat {
    /** What Guava's {@code BloomFilter.writeTo} writes, with either of its strategies. */
    GUAVA("Guava"),
    /** What Spark's {@code BloomFilter.writeTo} and {@code bloom_filter_agg} give, in version 1 or 2. */
    SPARK("Spark"),
    /** What DCSO's {@code bloom} and {@code flor} write, gzipped or not. */
    DCSO("DCSO");

    private final String title;

    ForeignFormat(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
