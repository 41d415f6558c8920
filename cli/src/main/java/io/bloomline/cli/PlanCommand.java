package io.bloomline.cli;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.util.Locale;
import java.util.StringJoiner;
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
        Report report = new Report()
                .word("keyType", Shown.keyType(spec.keyType()))
                .member("expectedKeys", capacity)
                .member("falsePositiveRate", spec.falsePositiveRate())
                .member("sizeInBytes", spec.sizeInBytes())
                .member("bitsPerKey", bitsPerKey)
                .member("hashes", spec.hashes())
                .member("linesPerKey", spec.linesPerKey())
                .line("planned for", Shown.keys(capacity) + " at " + Shown.rate(spec.falsePositiveRate()))
                .line("size", Shown.size(spec.sizeInBytes()))
                .line("bits per key", String.format(Locale.ROOT, "%.1f", bitsPerKey))
                .line(
                        "each key sets",
                        spec.hashes() + " bits, in " + spec.linesPerKey()
                                + (spec.linesPerKey() == 1 ? " cache line" : " cache lines"));
        StringJoiner rates = new StringJoiner(",\n", "[\n", "\n  ]");
        for (String load : LOADS) {
            long keys = Math.round(capacity * Double.parseDouble(load));
            double rate = spec.falsePositiveRateAt(keys);
            report.line("rate at " + load + "x", String.format("%-10s%s", Shown.rate(rate), Shown.keys(keys)));
            rates.add("    {\"load\": " + load + ", \"keys\": " + keys + ", \"falsePositiveRate\": " + rate + "}");
        }
        report.member("rates", rates);
        new Output(console.out).append(json ? report.json() : report.text());
        return Bloomline.OK;
    }
}
