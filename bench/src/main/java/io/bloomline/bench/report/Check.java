package io.bloomline.bench.report;

import java.math.BigDecimal;

/**
 * A measured figure beside the bound that a goal sets for it.
 *
 * @param note what the figure was measured against, where that depends on the results; otherwise empty
 */
record Check(double value, double bound, boolean isCeiling, String unit, String note) {
    static Check atLeast(double value, double bound) {
        return new Check(value, bound, false, "x", "");
    }

    static Check atMost(double value, double bound) {
        return new Check(value, bound, true, "x", "");
    }

    Check in(String otherUnit) {
        return new Check(value, bound, isCeiling, otherUnit, note);
    }

    Check noting(String otherNote) {
        return new Check(value, bound, isCeiling, unit, otherNote);
    }

    boolean isMeasured() {
        return !Double.isNaN(value);
    }

    boolean isMet() {
        return isCeiling ? value <= bound : value >= bound;
    }

    @Override
    public String toString() {
        String goal = "goal " + (isCeiling && bound > 0 ? "\u2264 " : "")
                + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString() + unit;
        if (!isMeasured()) {
            return "not measured (" + goal + ")";
        }
        return Figures.rounded(value, isCeiling) + unit + (isMet() ? " met" : " **missed**") + " (" + goal
                + (note.isEmpty() ? "" : "; " + note) + ")";
    }
}
