package io.bloomline.cli;

import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.KeyCoder;
import io.bloomline.cli.input.KeyRun;
import io.bloomline.interop.ForeignDescription;
import io.bloomline.interop.ForeignFilters;
import io.bloomline.interop.ForeignFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A filter of Guava, Spark or DCSO. Each needs more of a key than one 64-bit hash, so a key is looked up as it is read,
 * and its code is the answer.
 */
record ForeignFilter(MembershipQuery query, ForeignDescription description, KeyForm keys)
        implements OpenFilter, KeyCoder {

    /** @param named null if the user named no form of key */
    static ForeignFilter read(InputStream in, ForeignDescription description, @Nullable KeyForm named)
            throws IOException {
        ForeignFormat format = description.format();
        KeyForm keys = named == null && format == ForeignFormat.DCSO ? KeyForm.TEXT : named;
        boolean suits = switch (format) {
            case GUAVA -> true;
            case SPARK -> keys != KeyForm.CHARS;
            case DCSO -> keys == KeyForm.TEXT;
        };
        if (keys == null || !suits) {
            throw new IOException("this is a " + format + " filter, " + advice(format));
        }
        MembershipQuery query = switch (format) {
            case GUAVA -> ForeignFilters.readGuava(in, keys.funnel);
            case SPARK -> ForeignFilters.readSpark(in, keys.type);
            case DCSO -> ForeignFilters.readDcso(in);
        };
        return new ForeignFilter(query, description, keys);
    }

    private static String advice(ForeignFormat format) {
        return switch (format) {
            case GUAVA ->
                "which does not record its type of key: give --keys text, long, int or chars, for a stringFunnel,"
                        + " longFunnel, integerFunnel or unencodedCharsFunnel";
            case SPARK -> "which does not record its type of key: give --keys text or --keys long";
            case DCSO -> "whose keys are text: leave --keys out";
        };
    }

    @Override
    public KeyCoder newCoder() {
        return this;
    }

    @Override
    public void lookUp(KeyRun run) {
        for (int i = 0; i < run.size(); i++) {
            run.found()[i] = run.code(i) != 0;
        }
    }

    @Override
    public boolean takesLongs() {
        return keys.type == KeyType.LONG;
    }

    @Override
    public long code(long key) {
        return query.mightContain(key) ? 1 : 0;
    }

    @Override
    public long code(byte[] text, int offset, int length) {
        boolean found = keys == KeyForm.CHARS
                ? query.mightContain(new String(text, offset, length, StandardCharsets.UTF_8))
                : query.mightContain(text, offset, length);
        return found ? 1 : 0;
    }

    @Override
    public long code(byte[][] parts) {
        throw new IllegalArgumentException("a " + description.format() + " filter takes no key of several parts");
    }
}
