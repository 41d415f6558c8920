package io.bloomline.offheap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One text in one of the forms that a filter takes. The calls themselves allocate nothing. */
record KeyForm(
        String name, Predicate<MembershipFilter> add, Predicate<MembershipFilter> lookup, Consumer<KeyBatch> append) {
    private static final int PAD = 3;

    static List<KeyForm> allOf(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        int length = bytes.length;
        byte[] padded = ("<<<" + text + ">>>").getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(padded.length)
                .put(padded)
                .position(PAD)
                .limit(PAD + length);
        ByteBuffer heap = ByteBuffer.wrap(padded, 1, padded.length - 1)
                .slice()
                .position(PAD - 1)
                .limit(PAD - 1 + length);
        ExpandableArrayBuffer expandable = new ExpandableArrayBuffer();
        expandable.putBytes(0, padded);
        Key key = FilterSpec.ofBytes(1, 0.5).hasher().newKey();
        List<KeyForm> forms = new ArrayList<>(List.of(
                of("String", text),
                of("StringBuilder", new StringBuilder(text)),
                new KeyForm("array", f -> f.add(bytes), f -> f.mightContain(bytes), b -> b.add(bytes)),
                new KeyForm(
                        "slice",
                        f -> f.add(padded, PAD, length),
                        f -> f.mightContain(padded, PAD, length),
                        b -> b.add(padded, PAD, length)),
                new KeyForm(
                        "Key",
                        f -> f.add(key.clear().put(text)),
                        f -> f.mightContain(key.clear().put(text)),
                        b -> b.add(key.clear().put(text))),
                of("heap buffer", heap),
                of("read-only buffer", heap.asReadOnlyBuffer()),
                of("direct buffer", direct),
                of("read-only direct slice", direct.slice().asReadOnlyBuffer()),
                of("Agrona array", new UnsafeBuffer(padded, 1, padded.length - 1), PAD - 1, length),
                of("Agrona direct", new UnsafeBuffer(direct), PAD, length),
                of("Agrona expandable", expandable, PAD, length)));
        if (length == 16) {
            long high = ByteBuffer.wrap(bytes).getLong(0);
            long low = ByteBuffer.wrap(bytes).getLong(8);
            forms.add(
                    new KeyForm("pair", f -> f.add(high, low), f -> f.mightContain(high, low), b -> b.add(high, low)));
        }
        return forms;
    }

    private static KeyForm of(String name, CharSequence key) {
        return new KeyForm(name, f -> f.add(key), f -> f.mightContain(key), b -> b.add(key));
    }

    private static KeyForm of(String name, ByteBuffer key) {
        return new KeyForm(name, f -> f.add(key), f -> f.mightContain(key), b -> b.add(key));
    }

    private static KeyForm of(String name, DirectBuffer key, int offset, int length) {
        return new KeyForm(
                name,
                f -> f.add(key, offset, length),
                f -> f.mightContain(key, offset, length),
                b -> b.add(key, offset, length));
    }
}
