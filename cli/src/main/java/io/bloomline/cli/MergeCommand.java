package io.bloomline.cli;

import io.bloomline.FilterKind;
import io.bloomline.FilterStats;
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
            description = "Plain filters with the same -n, -p, --keys, --seed, --fast and -i.")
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
    @SuppressWarnings("try")
    int run(Console console) throws IOException {
        boolean inPlace = !intersect && isAnInput(output);
        if (!inPlace) {
            FilterFiles.requireSavable(output);
        }
        try (UpdateLock lock = UpdateLock.await(output, console);
                BloomFilter result = merge(console)) {
            if (inPlace) {
                // Replacing the file would drop any key that another process has added since it was read.
                AddersTurn.take(output, console, target -> {
                    long keysAtMost =
                            result.stats().estimatedKeys() + target.stats().estimatedKeys();
                    result.unionWith(target);
                    requireCapacity(result, keysAtMost);
                    target.unionWith(result);
                });
            } else {
                FilterFiles.save(result, output, console);
            }
            console.conclude(() -> Capacity.summary(output, result.sampledStats()));
        }
        return Bloomline.OK;
    }

    private boolean isAnInput(Path file) throws IOException {
        for (Path input : files) {
            if (FilterFiles.isSame(file, input)) {
                return true;
            }
        }
        return false;
    }

    private BloomFilter merge(Console console) throws IOException {
        console.showProgress(() -> "merging");
        BloomFilter result;
        long keysAtMost;
        try (OpenFilter first = openPlain(files.get(0), console)) {
            result = BloomFilter.allocateSingleWriter(first.query().spec());
            result.unionWith(first.query());
            keysAtMost = result.sampledStats().estimatedKeys();
        }
        for (Path file : files.subList(1, files.size())) {
            try (OpenFilter other = openPlain(file, console)) {
                keysAtMost += other.query().sampledStats().estimatedKeys();
                combine(result, other, file);
            }
        }
        requireCapacity(result, keysAtMost);
        return result;
    }

    private static void requireCapacity(BloomFilter result, long keysAtMost) {
        FilterStats stats = result.stats();
        Capacity.require(result.spec(), stats, Capacity.keysIn(stats, keysAtMost), "build each filter with");
    }

    private static OpenFilter openPlain(Path file, Console console) throws IOException {
        OpenFilter filter = FilterOpener.forItsBits(console.input(file));
        if (filter instanceof OwnFilter own && own.kind() == FilterKind.PLAIN) {
            return filter;
        }
        filter.close();
        throw new IllegalArgumentException(file + " is not a plain Bloomline filter, and only those can be merged");
    }

    private void combine(BloomFilter result, OpenFilter other, Path file) {
        try {
            if (intersect) {
                result.intersectWith(other.query());
            } else {
                result.unionWith(other.query());
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    files.get(0) + " and " + file + " differ (" + e.getMessage()
                            + "): build each filter with the same -n, -p, --keys, --seed, --fast and -i",
                    e);
        }
    }
}
