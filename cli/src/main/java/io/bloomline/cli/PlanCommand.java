package io.bloomline.cli;

import com.google.gson.JsonArray;
import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Shows a filter's size and rates, without building it.",
        footer = {"  bloomline plan -n 10M -p 0.1%%", "  bloomline plan -n 1e10 -p 1e-6 --keys long --json"})
@SuppressWarnings("NullAway.Init")
final class PlanCommand extends Subcommand {
    private static final String[] LOADS = {"0.5", "1", "1.5", "2", "3", "4"};

    @Option(
            names = {"-n", "--capacity"},
            paramLabel = "KEYS",
            required = true,
            converter = Typed.Count.class,
            description = "The keys to plan for, such as 10M or 1e9.")
    private long capacity;

    @Mixin
    private SizingOptions sizing;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    int run(Console console) throws IOException {
        FilterSpec spec = sizing.specFor(capacity);
        double bitsPerKey = (double) spec.bits() / capacity;
        long fileBytes = spec.sizeInBytes() + bytesAroundTheBits();
        Report report = new Report()
                .member("keyType", Shown.keyType(spec.keyType()))
                .member("expectedKeys", capacity)
                .member("falsePositiveRate", spec.falsePositiveRate())
                .member("sizeInBytes", spec.sizeInBytes())
                .member("fileBytes", fileBytes)
                .member("bitsPerKey", bitsPerKey)
                .member("hashes", spec.hashes())
                .member("linesPerKey", spec.linesPerKey())
                .line("planned for", Shown.keys(capacity) + " at " + Shown.rate(spec.falsePositiveRate()))
                .line("size", FilterStats.describeSize(spec.sizeInBytes()))
                .line("file size", Shown.count(fileBytes) + " bytes")
                .line("bits per key", String.format(Locale.ROOT, "%.1f", bitsPerKey))
                .line(
                        "each key sets",
                        spec.hashes() + " bits, in " + spec.linesPerKey()
                                + (spec.linesPerKey() == 1 ? " cache line" : " cache lines"));
        JsonArray rates = new JsonArray();
        for (String load : LOADS) {
            long keys = Math.round(capacity * Double.parseDouble(load));
            double rate = spec.falsePositiveRateAt(keys);
            report.line("rate at " + load + "x", String.format("%-10s%s", Shown.rate(rate), Shown.keys(keys)));
            rates.add(new Report()
                    .member("load", new BigDecimal(load))
                    .member("keys", keys)
                    .member("falsePositiveRate", rate)
                    .members());
        }
        report.member("rates", rates);
        new Output(console).append(json ? report.json() : report.text());
        return Bloomline.OK;
    }

    /** A file's header and seal are as long for every plain filter, so the smallest one shows their length. */
    private static long bytesAroundTheBits() {
        try (BloomFilter smallest = BloomFilter.allocate(FilterSpec.ofLongs(1, 0.5))) {
            return smallest.savedSizeInBytes() - smallest.spec().sizeInBytes();
        }
    }
}
