package io.bloomline.cli;

import io.bloomline.cli.input.Inputs;
import io.bloomline.cli.input.Syntax;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads keys. */
final class InputOptions {
    static final String FILES = "Files to read; - or none means standard input. A name that ends in .gz is unzipped.";

    @Option(names = "--column", paramLabel = "NAME|N", description = "Read CSV, and take the key from this column.")
    private @Nullable String column;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = Typed.Delimiter.class,
            description = "The CSV delimiter. Default: comma, semicolon or tab, whichever fits.")
    private @Nullable Character delimiter;

    @Option(names = "--header", description = "With --column N: the first row is a header.")
    private boolean header;

    @Option(names = "--no-header", description = "With --column N: the first row is data.")
    private boolean noHeader;

    @Option(
            names = "--field",
            paramLabel = "N",
            description = "Split each line on blanks, and take field N as the key.")
    private @Nullable Integer field;

    @Option(
            names = "--comment",
            paramLabel = "PREFIX",
            description = "Ignore comments that start with this, such as '#'.")
    private @Nullable String comment;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Typed.Encoding.class,
            description = "The input's encoding. Default: UTF-8.")
    private @Nullable Charset encoding;

    @Option(names = "--exact", description = "Keep the blanks around a key.")
    private boolean exact;

    /** Inputs whose keys lose the blanks around them. */
    Inputs keysOf(List<Path> files, Console console) throws IOException {
        return new Inputs(files, syntax(!exact), console.in, console::say);
    }

    /** Inputs whose lines are keys as they are, unless a column or field was named. */
    Inputs linesOf(List<Path> files, Console console) throws IOException {
        return new Inputs(files, syntax(!exact && (column != null || field != null)), console.in, console::say);
    }

    Output outputTo(Console console) {
        return new Output(console.out, encoding);
    }

    /** Shows progress, unless it would run into lines that are being typed or printed. */
    static void showReading(Inputs inputs, boolean printsRecords, Console console) {
        long total = inputs.totalBytes();
        if (!(printsRecords && console.isTerminal(Console.OUT)) && !(total < 0 && console.isTerminal(Console.IN))) {
            console.showProgress(() -> "reading: " + Shown.keys(inputs.keysRead()) + ", "
                    + (total < 0 ? Shown.size(inputs.bytesRead()) : Shown.percentDone(inputs.bytesRead(), total)));
        }
    }

    private Syntax syntax(boolean trims) {
        boolean numbered = column != null && column.strip().matches("\\d+");
        refuseIf(column != null && field != null, "give --column or --field, not both");
        refuseIf(column != null && column.strip().matches("0*"), "--column takes a name, or a number from 1");
        refuseIf(field != null && field < 1, "--field counts from 1");
        refuseIf(comment != null && comment.isBlank(), "--comment needs a prefix, in quotes, as in --comment '#'");
        refuseIf(delimiter != null && column == null, "--delimiter needs --column");
        refuseIf(header && noHeader, "give --header or --no-header, not both");
        refuseIf(header && column == null || noHeader && !numbered, "--header and --no-header need --column N");
        Boolean hasHeader = header || noHeader ? Boolean.valueOf(header) : null;
        return new Syntax(column, delimiter, hasHeader, field == null ? 0 : field, comment, encoding, trims, exact);
    }

    private static void refuseIf(boolean wrong, String problem) {
        if (wrong) {
            throw new IllegalArgumentException(problem);
        }
    }
}
