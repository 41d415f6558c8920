package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;

/** A library cannot do what a cell asks. The message completes a sentence that begins with the library's name. */
public final class OutOfReach extends RuntimeException {
    private static final long serialVersionUID = 1;

    public OutOfReach(String reason) {
        super(reason);
    }

    static OutOfReach of(Form form) {
        return new OutOfReach("takes no " + form.label());
    }
}
