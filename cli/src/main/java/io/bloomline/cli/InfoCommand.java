package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.file.Header;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "info",
        description = "Verifies a filter, and shows how full it is.",
        footer = {"  bloomline info blocklist.bloom", "  bloomline info blocklist.bloom --json | jq .falsePositiveRate"
        })
@SuppressWarnings("NullAway.Init")
final class InfoCommand extends Subcommand {
    private static final int BAR_WIDTH = 50;

    @Parameters(paramLabel = "FILTER", description = "The filter, of any kind.")
    private Path file;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--bits", description = "Print a plain filter's bit array as 0s and 1s, bit 0 first.")
    private boolean bits;

    @Override
    int run(Console console) throws IOException {
        Header header = FilterFiles.headerOf(file);
        Output output = new Output(console.out);
        if (bits) {
            try (BloomFilter filter = BloomFilter.load(file)) {
                output.append(json ? describe(header, filter).unclosedJson() + ",\n  \"bits\": \"" : "");
                filter.dumpBits(output);
                output.append(json ? "\"\n}\n" : "\n");
            }
            return Bloomline.OK;
        }
        console.showProgress(() -> "verifying");
        try (MembershipQuery filter = FilterFiles.open(file, header)) {
            Report report = describe(header, filter);
            console.endProgress();
            output.append(json ? report.json() : report.text());
        }
        return Bloomline.OK;
    }

    private static Report describe(Header header, MembershipQuery filter) {
        FilterSpec spec = filter.spec();
        FilterStats stats = filter.stats();
        boolean sealed = !filter.openedUnsealed();
        Report report = new Report()
                .word("kind", header.kind())
                .line("kind", header.kind().toString());
        if (header.windowMillis() > 0) {
            report.member("windowMillis", header.windowMillis())
                    .line("window", Shown.duration(Duration.ofMillis(header.windowMillis())));
        }
        return report.word("keyType", Shown.keyType(spec.keyType()))
                .word("layout", spec.isClassic() ? "classic" : "line")
                .word("hash", spec.hash())
                .member("seed", spec.seed())
                .member("expectedKeys", spec.expectedKeys())
                .member("plannedFalsePositiveRate", spec.falsePositiveRate())
                .member("sizeInBytes", stats.sizeInBytes())
                .member("totalBits", stats.totalBits())
                .member("setBits", stats.setBits())
                .member("fillRatio", stats.fillRatio())
                .member("estimatedKeys", stats.estimatedKeys())
                .member("falsePositiveRate", stats.falsePositiveRate())
                .member("overCapacity", stats.overCapacity())
                .member("sealed", sealed)
                .line("key type", Shown.keyType(spec.keyType()))
                .line("hash", spec.hash() + ", seed " + spec.seed())
                .line("size", Shown.size(stats.sizeInBytes()))
                .line("planned for", Shown.keys(spec.expectedKeys()) + " at " + Shown.rate(spec.falsePositiveRate()))
                .line(
                        "estimated keys",
                        Shown.count(stats.estimatedKeys()) + (stats.overCapacity() ? ", over capacity" : ""))
                .line("present rate", Shown.rate(stats.falsePositiveRate()))
                .line("fill ratio", picture(stats.fillRatio()))
                .line("seal", sealed ? "sealed, checksum verified" : "unsealed: a writer has it mapped, or one died");
    }

    private static String picture(double fill) {
        int filled = (int) Math.round(fill * BAR_WIDTH);
        return String.format(
                Locale.ROOT, "%.1f%% [%s%s]", 100 * fill, "#".repeat(filled), ".".repeat(BAR_WIDTH - filled));
    }
}
