package io.bloomline.hash;

import java.nio.ByteOrder;
import org.agrona.UnsafeApi;

/** Checks that this JVM can run Agrona, before a class initializer fails in a way that names no remedy. */
public final class Platform {
    private Platform() {}

    /** Throws {@link IllegalStateException}, with the remedy, unless raw memory access will work. */
    public static void require() {
        // A class literal does not initialize its class.
        Module agrona = UnsafeApi.class.getModule();
        if (!Object.class.getModule().isExported("jdk.internal.misc", agrona)) {
            throw new IllegalStateException("Bloomline needs the JVM flag --add-opens java.base/jdk.internal.misc="
                    + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED"));
        }
        if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw new IllegalStateException("Bloomline needs a little-endian processor");
        }
    }
}
