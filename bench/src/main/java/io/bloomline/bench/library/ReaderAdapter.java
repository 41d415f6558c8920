package io.bloomline.bench.library;

import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import io.bloomline.interop.ForeignFilters;
import io.bloomline.interop.GuavaKeys;
import java.io.IOException;
import java.nio.file.Path;

/** Bloomline's reader of a file that Guava or Spark wrote. */
final class ReaderAdapter extends Adapter<MembershipQuery> {
    private final Library writer;
    private final Path file;

    ReaderAdapter(Sizing sizing, Library writer, Path file) {
        super(sizing);
        this.writer = writer;
        this.file = file;
    }

    @Override
    MembershipQuery create() throws IOException {
        boolean longs = sizing.form() == Form.LONG;
        return writer == Library.GUAVA
                ? ForeignFilters.readGuava(file, longs ? GuavaKeys.LONG : GuavaKeys.BYTES)
                : ForeignFilters.readSpark(file, longs ? KeyType.LONG : KeyType.BYTES);
    }

    @Override
    Calls<MembershipQuery, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> Calls.of(KeyMaker.LONGS, ReaderAdapter::refuseAdd, (f, k, i) -> f.mightContain(k[i]));
            case BYTES -> Calls.of(KeyMaker.BYTES, ReaderAdapter::refuseAdd, (f, k, i) -> f.mightContain(k[i]));
            default -> Calls.of(sizing.form().strings(), ReaderAdapter::refuseAdd, (f, k, i) -> f.mightContain(k[i]));
        };
    }

    private static boolean refuseAdd(MembershipQuery filter, Object keys, int index) {
        throw new IllegalArgumentException("another library's file takes no adds");
    }

    @Override
    void close(MembershipQuery filter) {
        filter.close();
    }
}
