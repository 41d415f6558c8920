package io.bloomline.spark.internal;

import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.file.FormatDescriptor;
import io.bloomline.offheap.file.Header;
import io.bloomline.sizing.Plan;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** A spec on its way to the executors, as the header of its file. */
record ShippedSpec(byte[] header) implements Serializable {
    static ShippedSpec of(Plan plan) {
        return new ShippedSpec(FormatDescriptor.encode(Header.ofPlain(plan)));
    }

    Plan plan() {
        try {
            return FormatDescriptor.decodeHeader(header).spec();
        } catch (FilterFormatException e) {
            throw new UncheckedIOException(e);
        }
    }
}
