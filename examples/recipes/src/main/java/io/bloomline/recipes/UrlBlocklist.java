package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.HotSwapFilter;
import java.io.IOException;
import java.net.IDN;
import java.net.MalformedURLException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Blocks the URLs of listed domains and their subdomains, from a list that can be replaced while in service. */
public final class UrlBlocklist {
    private UrlBlocklist() {}

    // snippet start
    static void publish(List<String> domains, Path file) throws IOException {
        FilterSpec spec = FilterSpec.ofBytes(Math.max(1, domains.size()), 1e-6);
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            domains.forEach(domain -> filter.add(canonical(domain)));
            filter.save(file); // atomic: a reader gets the old list or the new
        }
    }

    static boolean isBlocked(MembershipQuery blocklist, URI url) throws MalformedURLException {
        // URI.getHost() is null for a name with an underscore or an accent.
        String domain = canonical(url.toURL().getHost());
        while (!blocklist.mightContain(domain)) {
            int dot = domain.indexOf('.');
            if (dot < 0) {
                return false;
            }
            domain = domain.substring(dot + 1);
        }
        return true;
    }

    private static String canonical(String domain) {
        String ascii = IDN.toASCII(domain.strip(), IDN.ALLOW_UNASSIGNED).toLowerCase(Locale.ROOT);
        return ascii.endsWith(".") ? ascii.substring(0, ascii.length() - 1) : ascii;
    }
    // snippet end

    public static void main(String[] args) throws IOException {
        URI url = URI.create("https://cdn.Tracker.example/pixel.gif");
        Path file = Files.createTempFile("blocklist", ".bloom");
        publish(List.of("ads.example"), file);
        try (HotSwapFilter blocklist = HotSwapFilter.follow(file)) {
            System.out.println("blocked by the first list: " + isBlocked(blocklist, url));
            publish(List.of("ads.example", "tracker.example"), file);
            blocklist.refresh(); // would happen by itself within a second
            System.out.println("blocked by the second list: " + isBlocked(blocklist, url));
        } finally {
            Files.delete(file);
        }
    }
}
