package io.bloomline.bench.run;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.OutOfReach;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.measure.Subject;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Mode;
import java.util.HashMap;
import java.util.Map;

/** Finds by experiment the memory at which a peer measures a given rate, where the textbook formula does not hold. */
final class Calibration {
    /** A peer that needs more than this many times the textbook filter's memory counts as unable. */
    private static final int MOST_MEMORY = 4;

    private static final int STEPS = 8;

    private final Map<String, Double> known = new HashMap<>();
    private final Mode mode;

    Calibration(Mode mode) {
        this.mode = mode;
    }

    double bitsPerKey(Library library, double rate) {
        if (!library.needsCalibration()) {
            return Sizing.classicBitsPerKey(rate);
        }
        double bits = known.computeIfAbsent(library + " " + rate, name -> search(library, rate));
        if (Double.isInfinite(bits)) {
            throw new OutOfReach("cannot reach this rate in " + MOST_MEMORY + " times the textbook filter's memory");
        }
        return bits;
    }

    private double search(Library library, double rate) {
        double low = Sizing.classicBitsPerKey(rate);
        double high = MOST_MEMORY * low;
        if (!reaches(library, rate, high)) {
            return Double.POSITIVE_INFINITY;
        }
        for (int step = 0; step < STEPS; step++) {
            double middle = Math.sqrt(low * high);
            if (reaches(library, rate, middle)) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return Math.sqrt(low * high);
    }

    private boolean reaches(Library library, double rate, double bitsPerKey) {
        Sizing sizing = new Sizing(Form.LONG, mode.keys(Matrix.SMALL), rate, bitsPerKey);
        return reaches(Subject.of(library.adapter(Form.LONG), sizing, HostNames.NONE, mode.probeKeys(), false), sizing);
    }

    private <F> boolean reaches(Subject<F, ?> subject, Sizing sizing) {
        long probes = mode.rateProbes(sizing.rate());
        long allowed = Math.round(probes * sizing.rate());
        return subject.falsePositives(subject.filled(sizing.keys()), probes, allowed) <= allowed;
    }
}
