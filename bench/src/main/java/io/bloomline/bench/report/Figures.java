package io.bloomline.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How numbers are written. */
public final class Figures {
    static final String ABSENT = "\u2013";

    private Figures() {}

    /** Three significant digits, or the whole number from 1,000. */
    public static String plain(double value) {
        if (!Double.isFinite(value)) {
            return ABSENT;
        }
        return format(value >= 99.95 ? "%,.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
    }

    /** Rounded down, so that a ratio which misses a goal never reads as the goal. */
    static String atLeast(double value) {
        double scale = value >= 100 ? 1 : value >= 10 ? 10 : 100;
        return plain(Math.floor(value * scale + 1e-9) / scale);
    }

    static String bytes(double value) {
        return value == 0
                ? "0"
                : value < 0.01 ? "<0.01" : Double.isNaN(value) || value < 1 ? plain(value) : format("%,.0f", value);
    }

    /** A count too small to give a rate within a tenth is shown as the count. */
    static String rate(double falsePositives, double probes) {
        if (Double.isNaN(probes)) {
            return ABSENT;
        }
        return falsePositives < 100
                ? format("%.0f in %s", falsePositives, count((long) probes))
                : new BigDecimal(100 * falsePositives / probes)
                                .round(new MathContext(3))
                                .toPlainString() + "%";
    }

    static String count(long value) {
        if (value % 1_000_000_000 == 0) {
            return value / 1_000_000_000 + " billion";
        }
        return value % 1_000_000 == 0
                ? value / 1_000_000 + " million"
                : value % 1000 == 0 ? value / 1000 + " thousand" : format("%,d", value);
    }

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
