package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;

/** Makes one library's filters, of type {@code F}, and names the calls to time on them. */
public interface Adapter<F> {
    /** Returns an empty filter, or throws {@link OutOfReach}. */
    F create(Sizing sizing);

    /** The memory that a filled filter takes. */
    default long bits(F filter, Sizing sizing) {
        return sizing.bits();
    }

    Calls<F, ?> calls(Form form);

    /** The cheapest calls that load a filter of this form, for the keys that no probe asks for. */
    default Calls<F, ?> fillerCalls(Form form) {
        return calls(form);
    }

    /** Returns a filter with room for a full load again. The used one is given up. */
    default F renew(F used, Sizing sizing) {
        return create(sizing);
    }

    /** Returns a filter with the bits of {@code original}, in the memory of {@code spare} if the library can. */
    default F copy(F original, F spare) {
        throw new OutOfReach("is not safe beside a writer");
    }

    /** Whether threads may add at once, in any order, to the same effect. */
    default boolean fillsInParallel() {
        return false;
    }

    /** The keys to add before the planned load, to bring a window to its steady state. */
    default long leadingKeys(Sizing sizing) {
        return 0;
    }

    /** Hears, outside any timing, that so many keys are about to be added. */
    default void beforeAdding(int keys, Sizing sizing) {}
}
