import org.jspecify.annotations.NullMarked;

/** Off-heap Bloom filters and their files. */
@NullMarked
// The interop module is compiled after this one.
@SuppressWarnings("module")
module io.bloomline.offheap {
    requires transitive io.bloomline.core;
    requires jdk.management;
    requires static org.jspecify;

    exports io.bloomline.offheap;
    exports io.bloomline.offheap.memory to
            io.bloomline.interop;
}
