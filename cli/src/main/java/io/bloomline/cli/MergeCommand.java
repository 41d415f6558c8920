package io.bloomline.cli;

import io.bloomline.FilterStats;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = "Unites or intersects filters that were built with the same options.",
        footer = {
            "  bloomline build monday.txt -n 10M -o monday.bloom",
            "  bloomline build tuesday.txt -n 10M -o tuesday.bloom",
            "  bloomline merge monday.bloom tuesday.bloom -o either.bloom",
            "  bloomline merge monday.bloom tuesday.bloom --intersect -o both.bloom"
        })
@SuppressWarnings("NullAway.Init")
final class MergeCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILTER",
            description = "Plain filters with the same -n, -p, --keys and --seed.")
    private List<Path> files;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILTER",
            required = true,
            description = "The filter to write, which may be one of the inputs.")
    private Path output;

    @Option(names = "--intersect", description = "Keep the keys that are in every filter, rather than in any.")
    private boolean intersect;

    @Override
    int run(Console console) throws IOException {
        FilterFiles.requireSavable(output);
        for (Path file : files) {
            requireCompatible(file);
        }
        console.showProgress(() -> "merging");
        try (BloomFilter result = BloomFilter.load(files.get(0))) {
            long keysAtMost = result.sampledStats().estimatedKeys();
            for (Path file : files.subList(1, files.size())) {
                try (MembershipQuery other = BloomFilter.openReadOnly(file)) {
                    keysAtMost += other.sampledStats().estimatedKeys();
                    if (intersect) {
                        result.intersectWith(other);
                    } else {
                        result.unionWith(other);
                    }
                }
            }
            FilterStats stats = result.stats();
            Capacity.require(result.spec(), stats, Capacity.keysIn(stats, keysAtMost), "build each filter with");
            store(result, console);
            console.conclude(() -> Capacity.summary(output, stats));
        }
        return Bloomline.OK;
    }

    private void requireCompatible(Path file) throws IOException {
        Path first = files.get(0);
        List<String> differences = FilterFiles.headerOf(first)
                .spec()
                .positionDifferences(FilterFiles.headerOf(file).spec());
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException(first + " and " + file + " differ in " + String.join(", ", differences)
                    + ": build each filter with the same -n, -p, --keys and --seed");
        }
    }

    private void store(BloomFilter result, Console console) throws IOException {
        if (intersect || !FilterFiles.isAmong(output, files)) {
            FilterFiles.save(result, output, console);
            return;
        }
        // Replacing the file would drop any key that another process has added since it was read.
        try (BloomFilter target = BloomFilter.openReadWrite(output)) {
            target.unionWith(result);
        }
    }
}
