package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;

/** The README's example. */
public final class QuickStart {
    private QuickStart() {}

    public static void main(String[] args) throws IOException {
        // snippet start
        FilterSpec spec = FilterSpec.ofBytes(1_000_000, 0.001); // a million keys, 0.1% false positives
        try (BloomFilter seen = BloomFilter.allocate(spec)) { // off the heap, for any number of threads
            System.out.println(seen.add("alice@example.com")); // true: new
            System.out.println(seen.add("alice@example.com")); // false: a repeat
            System.out.println(seen.mightContain("bob@example.com")); // false: definitely absent
            seen.save(Path.of("seen.bloom"));
        }
        try (MembershipQuery saved = BloomFilter.openReadOnly(Path.of("seen.bloom"))) {
            System.out.println(saved.mightContain("alice@example.com")); // true
        }
        // snippet end
    }
}
