package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.cli.input.Block;
import io.bloomline.cli.input.BlockTask;
import io.bloomline.cli.input.InputFile;
import io.bloomline.cli.input.Inputs;
import io.bloomline.cli.input.Syntax.Purpose;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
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
            "  tail -f access.log | bloomline check addresses.bloom --field 1",
            "  bloomline check guava.bin --keys int ids.txt"
        })
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILTER", description = FilterOpener.FILTER)
    private Path filterFile;

    @Parameters(index = "1..*", paramLabel = "FILE", description = InputOptions.FILES)
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-v", "--invert-match"},
            description = "Select the lines whose key is surely absent, and those with no key.")
    private boolean invert;

    @Option(
            names = {"-c", "--count"},
            description = "Print only the number of selected lines.")
    private boolean count;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print nothing, and stop at the first selected line.")
    private boolean quiet;

    @Option(
            names = "--keys",
            paramLabel = "text|long|int|chars",
            description = "The type of key in a Guava or Spark filter, whose file does not record it.")
    private @Nullable KeyForm keys;

    @Mixin
    private InputOptions input;

    @Override
    int run(Console console) throws IOException {
        InputFile source = console.input(filterFile);
        Inputs inputs = input.open(files, Purpose.LOOK_UP, console);
        if (source.isStandard() && inputs.files().stream().anyMatch(InputFile::isStandard)) {
            throw new IllegalArgumentException("standard input cannot give both the filter and the lines: name a file");
        }
        FilterFiles.requireNotRead(console.outputFile(), List.of(source));
        if (printsLines()) {
            FilterFiles.requireNotRead(console.outputFile(), inputs.files());
        }
        long selected;
        try (OpenFilter filter = FilterOpener.forLookups(source, keys)) {
            requireOptionsToFit(filter, source.name());
            Capacity.warnIfOverfilled(source.name(), filter.query(), console);
            selected = select(filter, inputs, console);
        }
        console.endProgress();
        if (count && !quiet) {
            new Output(console).append(Long.toString(selected).concat("\n"));
        }
        return selected > 0 ? Bloomline.OK : Bloomline.NONE_SELECTED;
    }

    private boolean printsLines() {
        return !count && !quiet;
    }

    private void requireOptionsToFit(OpenFilter filter, String name) {
        FilterSpec spec = filter.query().spec();
        input.requireCaseOf(spec, name);
        if (keys != null && keys.type != spec.keyType()) {
            throw new IllegalArgumentException(
                    name + " has " + Shown.keyType(spec.keyType()) + " keys: leave --keys out");
        }
    }

    private long select(OpenFilter filter, Inputs inputs, Console console) throws IOException {
        Output output = new Output(console);
        Selection selection = new Selection(!invert, inputs.syntax().otherEncoding());
        AtomicLong selected = new AtomicLong();
        if (!quiet) {
            InputOptions.showReading(inputs, printsLines(), console);
        }
        inputs.read(filter::newCoder, new BlockTask() {
            @Override
            public void prepare(Block block) throws IOException {
                filter.lookUp(block.keys());
            }

            @Override
            public boolean finish(Block block) throws IOException {
                selected.addAndGet(selection.countIn(block));
                if (printsLines()) {
                    output.write(selection.bytesOf(block));
                }
                return !quiet || selected.get() == 0;
            }
        });
        return selected.get();
    }
}
