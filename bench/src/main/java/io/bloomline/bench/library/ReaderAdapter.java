package io.bloomline.bench.library;

import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import io.bloomline.interop.ForeignFilters;
import io.bloomline.interop.GuavaKeys;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Bloomline's reader of another library's file. That library fills the filter and writes the file. */
final class ReaderAdapter extends Adapter<MembershipQuery> {
    private final Opener opener;

    @FunctionalInterface
    private interface Opener {
        MembershipQuery open() throws IOException;
    }

    private ReaderAdapter(Sizing sizing, Opener opener) {
        super(sizing);
        this.opener = opener;
    }

    static Adapter<?> ofGuava(Sizing sizing) {
        GuavaKeys keys = sizing.form() == Form.LONG ? GuavaKeys.LONG : GuavaKeys.BYTES;
        return new GuavaAdapter(sizing) {
            @Override
            Subject loaded(com.google.common.hash.BloomFilter<Object> filter) throws IOException {
                Path file = Scratch.newFile();
                save(filter, file);
                return Subject.created(new ReaderAdapter(sizing, () -> ForeignFilters.readGuava(file, keys)));
            }
        };
    }

    static Adapter<?> ofSpark(Sizing sizing) {
        KeyType keys = sizing.form() == Form.LONG ? KeyType.LONG : KeyType.BYTES;
        return new SparkAdapter(sizing) {
            @Override
            Subject loaded(org.apache.spark.util.sketch.BloomFilter filter) throws IOException {
                Path file = Scratch.newFile();
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                    filter.writeTo(out);
                }
                return Subject.created(new ReaderAdapter(sizing, () -> ForeignFilters.readSpark(file, keys)));
            }
        };
    }

    @Override
    MembershipQuery create() throws IOException {
        return opener.open();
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
