package io.bloomline.bench.library;

import java.io.IOException;
import java.nio.file.Path;

/** Makes one library's filter, of type {@code F}, and names the calls to time on it. */
abstract class Adapter<F> {
    final Sizing sizing;
    final TrafficClock clock = new TrafficClock();

    Adapter(Sizing sizing) {
        this.sizing = sizing;
    }

    abstract F create() throws IOException;

    /** Returns calls for one thread, since they may reuse a batch or a key. */
    abstract Calls<F, ?> calls();

    /** The cheapest calls that load the filter, for the keys that are never looked up. */
    Calls<F, ?> fillerCalls() {
        return calls();
    }

    /** The memory that the loaded filter takes. */
    long bits(F filter) {
        return sizing.bits();
    }

    /** Returns an empty filter in place of a full one. */
    F emptied(F full) throws IOException {
        return create();
    }

    /** Moves a window's clock on by this share of the window. */
    void passTime(F filter, double windows) {
        clock.pass(windows);
    }

    void save(F filter, Path file) throws IOException {
        throw new IllegalArgumentException("the benchmark cannot save this library's filter");
    }

    void close(F filter) {}
}
