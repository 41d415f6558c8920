package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.cli.input.Block;
import io.bloomline.cli.input.BlockTask;
import io.bloomline.cli.input.Inputs;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import io.bloomline.offheap.file.FilterKind;
import io.bloomline.offheap.file.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dedup",
        description = {
            "Prints each key's first line, in order.",
            "A false positive drops a line that was new, hence the low default rate."
        },
        footer = {
            "  bloomline dedup urls.txt > unique.txt",
            "  bloomline dedup orders.csv --column order_id --state orders.bloom",
            "  tail -f alerts.log | bloomline dedup --window 10m"
        })
@SuppressWarnings("NullAway.Init")
final class DedupCommand extends Subcommand {
    private static final long DEFAULT_KEYS = 1_000_000;
    private static final double DEFAULT_RATE = 1e-9;

    @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-n", "--capacity"},
            paramLabel = "KEYS",
            converter = Typed.Count.class,
            description = "The keys to start with room for, or the lines in a window. It grows past them. Default: 1M.")
    private @Nullable Long capacity;

    @Option(
            names = {"-p", "--rate"},
            paramLabel = "RATE",
            converter = Typed.Rate.class,
            description = "The chance that a new line is dropped. Default: 1e-9.")
    private @Nullable Double rate;

    @Option(
            names = "--window",
            paramLabel = "DURATION",
            converter = Typed.Span.class,
            description = "Forget a key that has not been seen for this long, such as 30s, 10m or 1h.")
    private @Nullable Duration window;

    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "Carry on from this file, and save to it at the end or on SIGINT or SIGTERM.")
    private @Nullable Path state;

    @Mixin
    private InputOptions input;

    @Override
    int run(Console console) throws IOException {
        Inputs inputs = input.linesOf(files, console);
        Output output = input.outputTo(console);
        InputOptions.showReading(inputs, true, console);
        if (state != null) {
            FilterFiles.requireSavable(state);
            try (DedupState kept = DedupState.open(state, this::loadOrCreate, output, console)) {
                kept.dedup(inputs);
            }
            return Bloomline.OK;
        }
        try (MembershipFilter seen = create()) {
            inputs.read(seen.spec(), true, new BlockTask() {
                @Override
                public boolean finish(Block block) throws IOException {
                    block.keys().addTo(seen);
                    output.writeRecords(block, true);
                    return true;
                }
            });
        }
        return Bloomline.OK;
    }

    private MembershipFilter create() {
        FilterSpec spec =
                FilterSpec.ofBytes(capacity == null ? DEFAULT_KEYS : capacity, rate == null ? DEFAULT_RATE : rate);
        return window == null ? GrowingBloomFilter.allocate(spec) : WindowedBloomFilter.allocate(spec, window);
    }

    private MembershipFilter loadOrCreate(Path file) throws IOException {
        // mktemp and touch leave an empty file.
        if (!Files.exists(file) || Files.size(file) == 0) {
            return create();
        }
        Header header = FilterFiles.headerOf(file);
        if (header.kind() != FilterKind.GROWING && header.kind() != FilterKind.WINDOWED) {
            throw new IllegalArgumentException(file + " is a " + header.kind() + " filter, which would drop more and"
                    + " more new lines as it filled: give --state a new file, or screen against it with check -v");
        }
        if (window != null && window.toMillis() != header.windowMillis()) {
            Duration own = Duration.ofMillis(header.windowMillis());
            throw differs(file, own.isZero() ? "no --window" : "--window " + Shown.duration(own));
        }
        if (rate != null && rate != header.spec().falsePositiveRate()) {
            throw differs(file, "-p " + Shown.rate(header.spec().falsePositiveRate()));
        }
        return Filters.load(file);
    }

    private static IllegalArgumentException differs(Path file, String option) {
        return new IllegalArgumentException(
                file + " was started with " + option + ": keep to that, or give --state a new file");
    }
}
