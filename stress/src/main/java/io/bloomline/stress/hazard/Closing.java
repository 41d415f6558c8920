package io.bloomline.stress.hazard;

import java.util.function.BooleanSupplier;

/** What a call that races a close can come to. */
enum Closing {
    RIGHT,
    WRONG,
    CLOSED;

    static Closing of(BooleanSupplier isRight) {
        try {
            return isRight.getAsBoolean() ? RIGHT : WRONG;
        } catch (IllegalStateException e) {
            return CLOSED;
        }
    }
}
