package io.bloomline.bench.plan;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.library.Library;

/** A row of a table: a filter, and the conditions under which it is called. */
public record Setup(Library library, long keys, double rate, Form form, Jvm jvm, int threads, boolean crowded) {
    public static Setup of(Library library, long keys) {
        return new Setup(library, keys, 0.01, Form.LONG, Jvm.JDK_17, 1, false);
    }

    public Setup with(Library other) {
        return new Setup(other, keys, rate, form, jvm, threads, crowded);
    }

    public Setup withKeys(long other) {
        return new Setup(library, other, rate, form, jvm, threads, crowded);
    }

    Setup withRate(double other) {
        return new Setup(library, keys, other, form, jvm, threads, crowded);
    }

    Setup with(Form other) {
        return new Setup(library, keys, rate, other, jvm, threads, crowded);
    }

    public Setup with(Jvm other) {
        return new Setup(library, keys, rate, form, other, threads, crowded);
    }

    Setup onTwoThreads() {
        return new Setup(library, keys, rate, form, jvm, 2, crowded);
    }

    Setup inCrowd() {
        return new Setup(library, keys, rate, form, jvm, threads, true);
    }

    /** Names the library, and whatever differs from the page's usual conditions. */
    public String label() {
        Setup usual = of(library, keys);
        return library.label()
                + (rate == usual.rate ? "" : ", at 1e" + Math.round(Math.log10(rate)))
                + (form == usual.form ? "" : ", " + form.label())
                + (jvm == usual.jvm || library.isNative() ? "" : ", JDK " + jvm.version())
                + (jvm == Jvm.TUNED ? ", tuned" : "")
                + (threads == usual.threads ? "" : ", " + threads + " threads")
                + (crowded ? ", crowded JVM" : "");
    }

    public Cell cell(Call call) {
        return new Cell(this, call);
    }
}
