package io.bloomline.cli;

import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.Block;
import io.bloomline.cli.input.BlockTask;
import io.bloomline.cli.input.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = {
            "Prints the lines whose key may be in a filter.",
            "Exit status: 0 if a line was selected, 1 if none was, 2 on an error."
        },
        footer = {
            "  bloomline check blocklist.bloom visits.txt",
            "  bloomline check -v users.bloom signups.csv --column email",
            "  tail -f access.log | bloomline check addresses.bloom --field 1"
        })
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILTER", description = "The filter, of any kind.")
    private Path filterFile;

    @Parameters(index = "1..*", paramLabel = "FILE", description = InputOptions.FILES)
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-v", "--invert-match"},
            description = "Select the lines whose key is surely absent.")
    private boolean invert;

    @Option(
            names = {"-c", "--count"},
            description = "Print only the number of selected lines.")
    private boolean count;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print nothing, and stop at the first selected line.")
    private boolean quiet;

    @Mixin
    private InputOptions input;

    @Override
    int run(Console console) throws IOException {
        Output output = input.outputTo(console);
        boolean prints = !count && !quiet;
        AtomicLong selected = new AtomicLong();
        try (MembershipQuery filter = FilterFiles.open(filterFile, FilterFiles.headerOf(filterFile))) {
            Inputs inputs = input.keysOf(files, console);
            if (!quiet) {
                InputOptions.showReading(inputs, prints, console);
            }
            inputs.read(filter.spec(), true, new BlockTask() {
                @Override
                public void prepare(Block block) {
                    block.keys().lookUpIn(filter);
                }

                @Override
                public boolean finish(Block block) throws IOException {
                    selected.addAndGet(block.keys().count(!invert));
                    if (prints) {
                        output.writeRecords(block, !invert);
                    }
                    return !quiet || selected.get() == 0;
                }
            });
        }
        console.endProgress();
        if (count && !quiet) {
            new Output(console.out).append(selected.toString().concat("\n"));
        }
        return selected.get() > 0 ? Bloomline.OK : Bloomline.NONE_SELECTED;
    }
}
