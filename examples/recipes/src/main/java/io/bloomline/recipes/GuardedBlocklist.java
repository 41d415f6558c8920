package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.HotSwapFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Follows the file that {@link UrlBlocklist} publishes, and keeps a list that is plainly wrong out of service. */
public final class GuardedBlocklist {
    private GuardedBlocklist() {}

    // snippet start
    static HotSwapFilter follow(Path file, Consumer<String> log) throws IOException {
        return HotSwapFilter.builder(file)
                .startEmpty(FilterSpec.ofBytes(1, 1e-6)) // blocks nothing until the first list arrives
                .maxFalsePositiveRate(1e-4)
                .accept(list -> !list.mightContain("shop.example")) // never our own site
                .accept(list -> list.mightContain("canary.invalid")) // the feed's last line, so it came whole
                .onSwap(list ->
                        log.accept("serving a list planned for " + list.spec().expectedKeys()))
                .onFailure(problem -> log.accept("kept the old list: " + problem))
                .follow();
    }
    // snippet end

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("blocklist");
        Path file = folder.resolve("domains.bloom");
        try (HotSwapFilter blocklist = follow(file, System.out::println)) {
            UrlBlocklist.publish(List.of("ads.example", "canary.invalid"), file);
            blocklist.refresh(); // would happen by itself within a second

            UrlBlocklist.publish(List.of("shop.example", "canary.invalid"), file);
            try {
                blocklist.refresh();
            } catch (FilterFormatException refused) {
                System.out.println("refused a list that blocks our own site");
            }
            System.out.println("ads.example is blocked: " + blocklist.mightContain("ads.example"));
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }
}
