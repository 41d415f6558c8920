import org.jspecify.annotations.NullMarked;

/** Off-heap Bloom filters and their files. */
@NullMarked
module io.bloomline.offheap {
    requires transitive io.bloomline.core;
    requires jdk.management;
    requires static org.jspecify;

    exports io.bloomline.offheap;
}
