package io.bloomline.bench.plan;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;
import java.util.Locale;

/** One filter in one JVM. The native references have {@link #NO_JDK}. */
public record Setup(int jdk, Library library, Form form, long keys, double rate) {
    public static final int NO_JDK = 0;
    public static final double USUAL_RATE = 1e-2;

    /** A filter of long keys at the usual rate. */
    public static Setup of(int jdk, Library library, long keys) {
        return new Setup(Library.NATIVE.contains(library) ? NO_JDK : jdk, library, Form.LONG, keys, USUAL_RATE);
    }

    public Setup with(Form otherForm) {
        return new Setup(jdk, library, otherForm, keys, rate);
    }

    public Setup with(Library otherLibrary) {
        return of(jdk, otherLibrary, keys).with(form).atRate(rate);
    }

    public Setup atRate(double otherRate) {
        return new Setup(jdk, library, form, keys, otherRate);
    }

    public Cell cell(Op op) {
        return new Cell(this, op, 1);
    }

    public Cell cell(Op op, int threads) {
        return new Cell(this, op, threads);
    }

    /** Such as {@code jdk17 guava long 100k 1e-2}. */
    public String name() {
        String size = keys >= Matrix.BILLION
                ? keys / Matrix.BILLION + "g"
                : keys >= 1_000_000 ? keys / 1_000_000 + "m" : keys / 1000 + "k";
        return String.join(" ", jdk == NO_JDK ? "c++" : "jdk" + jdk, word(library), word(form), size, rateName());
    }

    public String rateName() {
        return "1e" + Math.round(Math.log10(rate));
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
