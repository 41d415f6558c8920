package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.Inputs;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.file.FilterKind;
import io.bloomline.offheap.file.Header;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = {
            "Adds keys to a filter, which other processes may have mapped.",
            "It reads all of its input first, so a refusal or a bad line changes nothing."
        },
        footer = {
            "  bloomline build blocklist.txt -n 1M -o blocklist.bloom",
            "  echo ads.example.com | bloomline add blocklist.bloom"
        })
@SuppressWarnings("NullAway.Init")
final class AddCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILTER", description = "The filter, of any kind.")
    private Path filterFile;

    @Parameters(index = "1..*", paramLabel = "FILE", description = InputOptions.FILES)
    private List<Path> files = new ArrayList<>();

    @Mixin
    private InputOptions input;

    @Override
    int run(Console console) throws IOException {
        Header header = FilterFiles.headerOf(filterFile);
        Inputs inputs = input.keysOf(files, console);
        InputOptions.showReading(inputs, false, console);
        try (Spool spool = new Spool(header.spec())) {
            inputs.read(header.spec(), false, spool);
            FilterStats result = header.kind() == FilterKind.PLAIN
                    ? addInPlace(spool, console)
                    : addAndReplace(header.kind(), spool, console);
            console.conclude(() -> Capacity.summary(filterFile, result));
        }
        return Bloomline.OK;
    }

    private FilterStats addInPlace(Spool spool, Console console) throws IOException {
        // Bits cannot be taken back, so a close call is tried on a copy first.
        if (!surelyFits(spool)) {
            try (BloomFilter copy = BloomFilter.load(filterFile)) {
                addWithinCapacity(copy, spool, console);
            }
        }
        try (BloomFilter filter = BloomFilter.openReadWrite(filterFile)) {
            spool.addTo(filter, console);
            console.showProgress(() -> "saving");
            return filter.sampledStats();
        }
    }

    private boolean surelyFits(Spool spool) throws IOException {
        try (MembershipQuery filter = BloomFilter.openReadOnlyUnverified(filterFile)) {
            return Capacity.surelyHolds(filter.spec(), filter.stats().estimatedKeys() + spool.distinctKeys());
        }
    }

    @SuppressWarnings("try")
    private FilterStats addAndReplace(FilterKind kind, Spool spool, Console console) throws IOException {
        try (UpdateLock lock = UpdateLock.take(filterFile);
                MembershipFilter filter = Filters.load(filterFile)) {
            if (kind == FilterKind.GROWING) {
                spool.addTo(filter, console);
            } else {
                addWithinCapacity(filter, spool, console);
            }
            FilterFiles.save(filter, filterFile, console);
            return filter.sampledStats();
        }
    }

    private static void addWithinCapacity(MembershipFilter filter, Spool spool, Console console) throws IOException {
        long keysAtMost = filter.stats().estimatedKeys() + spool.distinctKeys();
        spool.addTo(filter, console);
        FilterSpec spec = filter.spec();
        FilterStats result = filter.stats();
        Capacity.require(spec, result, Capacity.keysIn(result, keysAtMost), "build it again from all the keys, with");
    }
}
