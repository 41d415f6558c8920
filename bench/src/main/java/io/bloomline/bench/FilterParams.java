package io.bloomline.bench;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.library.Subject;
import java.io.IOException;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The parameters that lookups and adds share. All threads use one filter. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public abstract class FilterParams {
    @Param({"BLOOMLINE_FAST", "BLOOMLINE", "FASTFILTER", "GUAVA"})
    public Library library;

    @Param({"100000", "100000000"})
    public long keys;

    @Param("0.01")
    public double rate;

    @Param("LONG")
    public Form form;

    /** Whether the JVM first uses many other Bloomline filters: see {@link Crowd}. */
    @Param("false")
    public boolean crowded;

    Subject subject;

    void load(double share, long members) throws IOException {
        if (crowded) {
            Crowd.exercise(keys);
        }
        subject = Subject.loaded(library, Sizing.of(form, keys, rate), share, members);
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
