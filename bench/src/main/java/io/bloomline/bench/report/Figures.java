package io.bloomline.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How numbers are written. */
public final class Figures {
    static final String ABSENT = "\u2013";

    /** Less than this for each key is a one-off allocation, such as a thread's scratch area, spread over many calls. */
    static final double STRAY_BYTES = 0.01;

    private Figures() {}

    /** Three significant digits, or the whole number from 1,000. */
    public static String plain(double value) {
        if (!Double.isFinite(value)) {
            return ABSENT;
        }
        return format(value >= 99.95 ? "%,.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
    }

    /** Rounded away from a goal, so that a figure which misses it never reads as the goal. */
    static String rounded(double value, boolean up) {
        if (value == 0) {
            return "0";
        }
        double scale = value >= 100 ? 1 : value >= 10 ? 10 : 100;
        return plain((up ? Math.ceil(value * scale - 1e-9) : Math.floor(value * scale + 1e-9)) / scale);
    }

    static String bytes(double value) {
        return value < STRAY_BYTES ? "0" : value >= 1 ? format("%,.0f", value) : plain(value);
    }

    static String keys(long count) {
        return count(count) + " keys";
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
