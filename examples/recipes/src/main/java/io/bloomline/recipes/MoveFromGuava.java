package io.bloomline.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.interop.ForeignFilters;
import io.bloomline.interop.GuavaKeys;
import io.bloomline.offheap.GrowingBloomFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Carries on from a saved Guava filter whose keys are no longer at hand. */
public final class MoveFromGuava implements AutoCloseable {
    // snippet start
    private final MembershipQuery earlier;
    private final MembershipFilter later;

    MoveFromGuava(Path guavaFile, MembershipFilter later) throws IOException {
        earlier = ForeignFilters.readGuava(guavaFile, GuavaKeys.BYTES); // made with stringFunnel(UTF_8)
        this.later = later;
    }

    boolean mightContain(String key) {
        return later.mightContain(key) || earlier.mightContain(key);
    }

    boolean add(String key) {
        return later.add(key) && !earlier.mightContain(key); // new only if it is new to both
    }
    // snippet end

    @Override
    public void close() {
        earlier.close();
        later.close();
    }

    public static void main(String[] args) throws IOException {
        BloomFilter<CharSequence> guava = BloomFilter.create(Funnels.stringFunnel(UTF_8), 1000, 0.001);
        guava.put("ada@old.example");
        Path file = Files.createTempFile("seen", ".guava");
        try (OutputStream out = Files.newOutputStream(file)) {
            guava.writeTo(out);
        }

        try (MoveFromGuava seen =
                new MoveFromGuava(file, GrowingBloomFilter.allocate(FilterSpec.ofBytes(1000, 0.001)))) {
            for (String key : new String[] {"ada@old.example", "bob@new.example", "bob@new.example"}) {
                System.out.println(key + " known: " + seen.mightContain(key) + ", new: " + seen.add(key));
            }
        } finally {
            Files.delete(file);
        }
    }
}
