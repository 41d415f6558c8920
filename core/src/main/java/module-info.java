import org.jspecify.annotations.NullMarked;

/** The filter contract, key hashing, and the layouts of a filter's bits. */
@NullMarked
// Two dependencies ship no descriptor, and the other Bloomline modules are compiled after this one.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic", "module"})
module io.bloomline.core {
    requires transitive org.agrona;
    requires zero.allocation.hashing;
    requires com.dynatrace.hash4j;
    requires jdk.management;
    requires static org.jspecify;

    exports io.bloomline;
    exports io.bloomline.batch to
            io.bloomline.offheap,
            io.bloomline.interop;
    exports io.bloomline.hash to
            io.bloomline.offheap,
            io.bloomline.interop;
    exports io.bloomline.layout to
            io.bloomline.offheap,
            io.bloomline.interop;
    exports io.bloomline.spec to
            io.bloomline.offheap,
            io.bloomline.interop;
    exports io.bloomline.support to
            io.bloomline.offheap,
            io.bloomline.interop;
}
