import org.jspecify.annotations.NullMarked;

/** Reads the Bloom filters that other libraries write. */
@NullMarked
module io.bloomline.interop {
    requires transitive io.bloomline.offheap;
    requires static org.jspecify;

    exports io.bloomline.interop;
}
