import org.jspecify.annotations.NullMarked;

/** The filter contract, key hashing and sizing. */
@NullMarked
// Neither dependency ships a descriptor, and the offheap module is compiled after this one.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic", "module"})
module io.bloomline.core {
    requires transitive org.agrona;
    requires zero.allocation.hashing;
    requires static org.jspecify;

    exports io.bloomline;
    exports io.bloomline.hash to
            io.bloomline.offheap;
    exports io.bloomline.sizing to
            io.bloomline.offheap;
}
