package io.bloomline.spark.internal;

import io.bloomline.FilterSpec;
import java.io.Serializable;

/** A spec on its way to the executors. */
record ShippedSpec(byte[] bytes) implements Serializable {
    static ShippedSpec of(FilterSpec spec) {
        return new ShippedSpec(spec.toBytes());
    }

    FilterSpec get() {
        return FilterSpec.fromBytes(bytes);
    }
}
