package io.bloomline.bench.plan;

import io.bloomline.bench.library.Library;
import java.util.Locale;

/** One figure of the page, and one run of JMH. */
public record Cell(Setup setup, Call call) {
    /** The name of the files that hold its result and its log. */
    public String name() {
        return String.format(
                        Locale.ROOT,
                        "%s-%s-%d-%.0e-%s-%s-t%d%s",
                        call,
                        setup.library(),
                        setup.keys(),
                        setup.rate(),
                        setup.form(),
                        setup.jvm(),
                        setup.threads(),
                        setup.crowded() ? "-crowded" : "")
                .toLowerCase(Locale.ROOT);
    }

    /** The length of a latency run. Only a growing filter needs all of its keys to go through its changes. */
    public long latencyAdds() {
        return setup.library() == Library.GROWN_FAST ? setup.keys() : setup.keys() / 5;
    }
}
