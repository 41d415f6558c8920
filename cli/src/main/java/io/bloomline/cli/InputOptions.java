package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.KeyType;
import io.bloomline.cli.input.InputFile;
import io.bloomline.cli.input.Inputs;
import io.bloomline.cli.input.Syntax;
import io.bloomline.cli.input.Syntax.Purpose;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads keys. */
final class InputOptions {
    static final String FILES = "Files to read; - or none means standard input. gzip, zstd, xz and bzip2 are unpacked.";

    @Option(
            names = "--column",
            paramLabel = "NAME|N",
            description = "Read CSV, and take the key from this column. Repeat it for a key of several columns.")
    private List<String> columns = new ArrayList<>();

    @Option(
            names = "--header",
            negatable = true,
            description = "With --column N: whether the first row is a header. Default: it is data.")
    private @Nullable Boolean header;

    @Option(
            names = "--json-key",
            paramLabel = "PATH",
            description = "Read JSON Lines, and take the key from this member, such as user.id. It may be repeated.")
    private List<String> jsonPaths = new ArrayList<>();

    @Option(
            names = "--field",
            paramLabel = "N",
            description = "Split each line on blanks, and take field N as the key.")
    private @Nullable Integer field;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = Typed.Delimiter.class,
            description = "What separates columns or fields. Default for CSV: comma, semicolon or tab, whichever fits.")
    private @Nullable Character delimiter;

    @Option(
            names = "--comment",
            paramLabel = "PREFIX",
            parameterConsumer = Typed.Verbatim.class,
            description = "Ignore comments that start with this, such as '#' or --.")
    private @Nullable String comment;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Typed.Encoding.class,
            description = "The input's encoding. Default: UTF-8.")
    private @Nullable Charset encoding;

    @Option(names = "--exact", description = "Take each key just as it stands, with the blanks around it.")
    private boolean exact;

    @Option(
            names = {"-i", "--ignore-case"},
            description = "Treat ASCII letters alike in either case. The filter records this, for all who use it.")
    private boolean ignoreCase;

    /** No paths means standard input. */
    Inputs open(List<Path> paths, Purpose purpose, Console console) throws IOException {
        Syntax syntax = syntax(purpose);
        List<InputFile> files = new ArrayList<>();
        for (Path path : paths.isEmpty() ? List.of(Path.of("-")) : paths) {
            files.add(console.input(path));
        }
        return new Inputs(files, syntax, console::say);
    }

    /** The spec for a new filter. */
    FilterSpec withCase(FilterSpec spec) {
        refuseIf(ignoreCase && spec.keyType() == KeyType.LONG, "-i needs text keys: long keys have no letters");
        return ignoreCase ? spec.ignoringCase() : spec;
    }

    /** A filter holds only the hashes of its keys, so it cannot start to ignore their case later. */
    void requireCaseOf(FilterSpec spec, String filterName) {
        refuseIf(
                ignoreCase && !spec.ignoresCase(),
                filterName
                        + " was made without -i, so letter case matters in it: leave -i out, or make it anew with -i");
    }

    /** Shows progress, unless it would run into lines that are being typed or printed. */
    static void showReading(Inputs inputs, boolean printsRecords, Console console) {
        if (!(printsRecords && console.isTerminal(Console.OUT))
                && !(inputs.hasPipe() && console.isTerminal(Console.IN))) {
            console.showProgress(() -> "reading: " + Shown.keys(inputs.keysRead()) + ", "
                    + (inputs.hasPipe()
                            ? FilterStats.describeSize(inputs.bytesRead())
                            : Shown.percentDone(inputs.bytesRead(), inputs.totalBytes())));
        }
    }

    private Syntax syntax(Purpose purpose) {
        List<String> named = columns.stream().map(String::strip).toList();
        // jq starts a path with a dot.
        List<String> paths =
                jsonPaths.stream().map(path -> path.replaceFirst("^\\.", "")).toList();
        int ways = (named.isEmpty() ? 0 : 1) + (paths.isEmpty() ? 0 : 1) + (field == null ? 0 : 1);
        refuseIf(ways > 1, "give only one of --column, --field and --json-key");
        refuseIf(named.stream().anyMatch(name -> name.matches("0*")), "--column takes a name, or a number from 1");
        refuseIf(paths.contains(""), "--json-key takes a member's name, or a path such as user.id");
        refuseIf(field != null && field < 1, "--field counts from 1");
        refuseIf(comment != null && comment.isBlank(), "--comment needs a prefix, in quotes, as in --comment '#'");
        refuseIf(delimiter != null && named.isEmpty() && field == null, "--delimiter needs --column or --field");
        refuseIf(header != null && named.isEmpty(), "--header and --no-header need --column N");
        refuseIf(
                Boolean.FALSE.equals(header) && !named.stream().allMatch(name -> name.matches("\\d+")),
                "a column's name needs a header: with --no-header, give --column N");
        return new Syntax(
                purpose,
                named,
                paths,
                field == null ? 0 : field,
                delimiter,
                Boolean.TRUE.equals(header),
                comment,
                encoding,
                exact);
    }

    private static void refuseIf(boolean wrong, String problem) {
        if (wrong) {
            throw new IllegalArgumentException(problem);
        }
    }
}
