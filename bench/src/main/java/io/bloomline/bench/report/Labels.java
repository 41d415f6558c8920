package io.bloomline.bench.report;

import io.bloomline.bench.plan.Jvm;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.List;

/** Names a row by its library, and by whatever differs from the page's usual conditions. */
final class Labels {
    private Labels() {}

    static String of(Setup setup) {
        Setup usual = Setup.of(setup.library(), setup.keys());
        List<String> parts = new ArrayList<>(List.of(setup.library().label()));
        if (setup.rate() != usual.rate()) {
            parts.add("at " + Figures.rate(setup.rate()));
        }
        if (setup.form() != usual.form()) {
            parts.add(setup.form().label());
        }
        if (setup.jvm() != usual.jvm() && !setup.library().isNative()) {
            parts.add("JDK " + setup.jvm().version());
        }
        if (setup.jvm() == Jvm.TUNED) {
            parts.add("tuned");
        }
        if (setup.threads() != usual.threads()) {
            parts.add(setup.threads() + " threads");
        }
        if (setup.crowded()) {
            parts.add("crowded JVM");
        }
        return String.join(", ", parts);
    }

    static String keys(long keys) {
        return Figures.count(keys) + " keys";
    }
}
