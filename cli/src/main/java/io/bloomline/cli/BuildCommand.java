package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.cli.input.Block;
import io.bloomline.cli.input.BlockTask;
import io.bloomline.cli.input.InputFile;
import io.bloomline.cli.input.Inputs;
import io.bloomline.cli.input.Syntax.Purpose;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "build",
        description = "Builds a filter from a key on each line.",
        footer = {
            "  bloomline build blocklist.txt -o blocklist.bloom",
            "  bloomline build users.csv.gz --column id --keys long -n 10M -o users.bloom",
            "  bloomline build events.jsonl.zst --json-key user.id -p 0.1%% -o users.bloom",
            "A hosts file, with lines such as '0.0.0.0 ads.example.com':",
            "  bloomline build hosts --field 2 --comment '#' -i -o hosts.bloom",
            "A list of HASH:count lines:",
            "  bloomline build hashes.txt --field 1 --delimiter : -i -o hashes.bloom"
        })
@SuppressWarnings("NullAway.Init")
final class BuildCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILTER",
            required = true,
            description = "The filter to write. It is replaced atomically.")
    private Path output;

    @Option(
            names = {"-n", "--capacity"},
            paramLabel = "KEYS",
            converter = Typed.Count.class,
            description = "The keys to plan for, such as 10M. Default: the input's distinct keys.")
    private @Nullable Long capacity;

    @Mixin
    private SizingOptions sizing;

    @Option(names = "--seed", paramLabel = "N", description = "The hash's seed. Default: 0.")
    private long seed;

    @Mixin
    private InputOptions input;

    @Override
    @SuppressWarnings("try")
    int run(Console console) throws IOException {
        FilterSpec spec = specFor(capacity == null ? 1 : capacity);
        FilterFiles.requireSavable(output);
        Inputs inputs = input.open(files, Purpose.STORE, console);
        FilterFiles.requireNotRead(output, inputs.files());
        InputOptions.showReading(inputs, false, console);
        try (BloomFilter filter = capacity == null ? sizedToFit(spec, inputs, console) : ofSize(spec, inputs);
                UpdateLock lock = UpdateLock.await(output, console)) {
            FilterFiles.save(filter, output, console);
            console.conclude(() -> Capacity.summary(output, filter.sampledStats()));
        }
        return Bloomline.OK;
    }

    private FilterSpec specFor(long keys) {
        return input.withCase(sizing.specFor(keys).withSeed(seed));
    }

    private BloomFilter ofSize(FilterSpec spec, Inputs inputs) throws IOException {
        BloomFilter filter = BloomFilter.allocate(spec);
        DistinctKeys distinct = new DistinctKeys();
        Hashing hashing = new Hashing(spec);
        inputs.read(hashing::newCoder, new BlockTask() {
            @Override
            public void prepare(Block block) {
                hashing.add(block.keys(), filter);
                distinct.count(block.keys());
            }
        });
        refuseIfNoKeys(inputs);
        if (distinct.atMost() > spec.expectedKeys()) {
            Capacity.require(spec, filter.stats(), distinct.atMost(), "leave -n out, or give");
        }
        return filter;
    }

    /** An input with no keys is more often a failed export, or a mistyped option, than a wish for an empty filter. */
    private void refuseIfNoKeys(Inputs inputs) throws IOException {
        if (inputs.keysRead() > 0) {
            return;
        }
        if (inputs.keylessRead() > 0) {
            throw new IllegalArgumentException(
                    "no line has a key for " + inputs.syntax().keyOptions());
        }
        if (capacity == null) {
            throw new IllegalArgumentException("the input has no keys: to build an empty filter, give -n");
        }
        if (FilterFiles.hasContent(output) && !inputs.files().stream().allMatch(InputFile::isNullDevice)) {
            throw new IllegalArgumentException(
                    "the input has no keys, so " + output + " was kept: to empty it, give /dev/null as the input");
        }
    }

    private BloomFilter sizedToFit(FilterSpec spec, Inputs inputs, Console console) throws IOException {
        Hashing hashing = new Hashing(spec);
        try (Spool spool = new Spool(hashing)) {
            inputs.read(hashing::newCoder, spool);
            refuseIfNoKeys(inputs);
            // By chance, a very small filter can come out above its rate. It is then built again, a little larger.
            for (long keys = spool.distinctKeys(); ; keys += keys / 4 + 1) {
                BloomFilter filter = BloomFilter.allocate(specFor(keys));
                spool.addTo(filter, console);
                if (!Capacity.exceedsRate(filter.spec(), filter.sampledStats())) {
                    return filter;
                }
                filter.close();
            }
        }
    }
}
