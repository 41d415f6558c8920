package io.bloomline.cli;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.InputFile;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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

    @Parameters(paramLabel = "FILTER", description = FilterOpener.FILTER)
    private Path file;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--bits", description = "Print a plain filter's bit array as 0s and 1s, bit 0 first.")
    private boolean bits;

    @Override
    int run(Console console) throws IOException {
        InputFile source = console.input(file);
        FilterFiles.requireNotRead(console.outputFile(), List.of(source));
        Output output = new Output(console);
        console.showProgress(() -> "verifying");

        try (OpenFilter filter = FilterOpener.forItsBits(source)) {
            Report report = filter instanceof OwnFilter own ? describe(own) : describe((ForeignFilter) filter);
            console.endProgress();
            if (bits) {
                printBits(filter, report, output);
            } else {
                output.append(json ? report.json() : report.text());
            }
        }
        return Bloomline.OK;
    }

    private void printBits(OpenFilter filter, Report report, Output output) throws IOException {
        if (!(filter instanceof OwnFilter own && own.kind() == FilterKind.PLAIN)) {
            throw new IllegalArgumentException("--bits needs a plain Bloomline filter");
        }
        try (BloomFilter copy = BloomFilter.allocateSingleWriter(own.query().spec())) {
            copy.unionWith(own.query());
            // The bits may be more than a string can hold, so they go between the quotes of an empty last member.
            String text = json ? report.member("bits", "").json() : "\n";
            int place = Math.max(0, text.lastIndexOf('"'));
            output.append(text, 0, place);
            copy.dumpBits(output);
            output.append(text, place, text.length());
        }
    }

    private static Report describe(OwnFilter filter) {
        MembershipQuery query = filter.query();
        FilterSpec spec = query.spec();
        Report report = new Report()
                .member("kind", filter.kind().toString())
                .line("kind", filter.kind().toString());
        if (!filter.window().isZero()) {
            report.member("windowMillis", filter.window().toMillis()).line("window", Shown.duration(filter.window()));
        }
        report.member("keyType", Shown.keyType(spec.keyType()))
                .member("ignoresCase", spec.ignoresCase())
                .member("layout", spec.isClassic() ? "classic" : spec.isFast() ? "fast" : "line")
                .member("hash", spec.hash().toString())
                .member("seed", spec.seed())
                .member("expectedKeys", spec.expectedKeys())
                .member("plannedFalsePositiveRate", spec.falsePositiveRate())
                .line("key type", Shown.keyType(spec.keyType()) + (spec.ignoresCase() ? ", ignoring case" : ""))
                .line("hash", spec.hash() + ", seed " + spec.seed())
                .line(
                        "planned for",
                        Shown.keys(spec.expectedKeys()) + " at " + Shown.rate(spec.falsePositiveRate())
                                + (spec.isFast() ? ", fast" : ""));
        boolean sealed = !query.openedUnsealed();
        return withStats(report, query.stats())
                .member("sealed", sealed)
                .line("seal", sealed ? "sealed, checksum verified" : "unsealed: a writer has it mapped, or one died");
    }

    private static Report describe(ForeignFilter filter) {
        String format = filter.description().format().toString();
        Report report = new Report()
                .member("kind", format.toLowerCase(Locale.ROOT))
                .member("hashes", filter.description().hashes())
                .line("kind", format + ", which has no checksum to verify")
                .line("each key sets", filter.description().hashes() + " bits");
        return withStats(report, filter.query().stats());
    }

    private static Report withStats(Report report, FilterStats stats) {
        return report.member("sizeInBytes", stats.sizeInBytes())
                .member("totalBits", stats.totalBits())
                .member("setBits", stats.setBits())
                .member("fillRatio", stats.fillRatio())
                .member("estimatedKeys", stats.estimatedKeys())
                .member("falsePositiveRate", stats.falsePositiveRate())
                .member("overCapacity", stats.overCapacity())
                .line("size", FilterStats.describeSize(stats.sizeInBytes()))
                .line(
                        "estimated keys",
                        Shown.count(stats.estimatedKeys()) + (stats.overCapacity() ? ", over capacity" : ""))
                .line("present rate", Shown.rate(stats.falsePositiveRate()))
                .line("fill ratio", picture(stats.fillRatio()));
    }

    private static String picture(double fill) {
        int filled = (int) Math.round(fill * BAR_WIDTH);
        return String.format(
                Locale.ROOT, "%.1f%% [%s%s]", 100 * fill, "#".repeat(filled), ".".repeat(BAR_WIDTH - filled));
    }
}
