package io.bloomline.stress.hazard;

import io.bloomline.stress.subject.Subject;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A hazard's subjects. No real one may show a forbidden outcome, and every twin must. */
@Retention(RetentionPolicy.RUNTIME)
public @interface RunsOn {
    Subject[] real();

    /** More real subjects, which the short pass leaves out. */
    Subject[] inLongPass() default {};

    Subject[] twins();
}
