package io.bloomline.cli;

import io.bloomline.cli.simulator.SimulateCommand;
import io.bloomline.offheap.MemoryLimitException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, which turns every failure into a message and an exit status. */
@Command(
        name = "bloomline",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        description = "Builds Bloom filters from lists of keys, and screens lines with them.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomline build blocklist.txt -o blocklist.bloom",
            "  bloomline check blocklist.bloom visits.txt",
            "  tail -f events.log | bloomline dedup --window 10m",
            "  bloomline check --help"
        })
public final class Bloomline {
    static final int OK = 0;
    static final int NONE_SELECTED = 1;
    static final int ERROR = 2;

    /** What a shell reports for a process that SIGPIPE has ended, as it ends grep. */
    static final int CLOSED_PIPE = 141;

    final Console console;

    private Bloomline(Console console) {
        this.console = console;
    }

    public static void main(String[] args) {
        System.exit(run(Console.ofProcess(), args));
    }

    private static List<Class<?>> commands() {
        return List.of(
                BuildCommand.class,
                CheckCommand.class,
                AddCommand.class,
                DedupCommand.class,
                MergeCommand.class,
                InfoCommand.class,
                PlanCommand.class,
                SimulateCommand.class,
                CompletionCommand.class,
                CommandLine.HelpCommand.class);
    }

    static int run(Console console, String... args) {
        CommandLine root = new CommandLine(new Bloomline(console));
        IVersionProvider version = Bloomline::version;
        root.getCommandSpec().versionProvider(version);
        for (Class<?> command : commandsFor(args)) {
            CommandLine subcommand = new CommandLine(command);
            subcommand.getCommandSpec().versionProvider(version).usageMessage().sortOptions(false);
            subcommand.getCommandSpec().usageMessage().sortSynopsis(false);
            root.addSubcommand(subcommand);
        }
        PrintWriter out = new PrintWriter(console.out, true, StandardCharsets.UTF_8);
        root.setOut(out)
                .setErr(console.err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((problem, unused) -> reportUsage(problem, console))
                .setExecutionExceptionHandler((problem, command, parsed) -> report(problem, console));
        if (args.length == 0) {
            root.usage(console.err);
            return ERROR;
        }
        try {
            return root.execute(args);
        } catch (Error e) {
            // Uncaught, it would exit with 1, which a script reads as "no line was selected".
            return report(e, console);
        } finally {
            console.endProgress();
            out.flush();
        }
    }

    /** Reading a command's annotations takes milliseconds, so a run skips those of the commands that it cannot need. */
    private static List<Class<?>> commandsFor(String[] args) {
        for (Class<?> command : commands()) {
            boolean listsOthers = command == CompletionCommand.class || command == CommandLine.HelpCommand.class;
            if (args.length > 0 && !listsOthers && command.getSimpleName().equalsIgnoreCase(args[0] + "Command")) {
                return List.of(command);
            }
        }
        return commands();
    }

    private static String[] version() {
        String version = Bloomline.class.getPackage().getImplementationVersion();
        return new String[] {"bloomline " + (version == null ? "(not packaged)" : version)};
    }

    private static int reportUsage(ParameterException problem, Console console) {
        CommandLine command = problem.getCommandLine();
        console.say(String.valueOf(problem.getMessage()));
        UnmatchedArgumentException.printSuggestions(problem, console.err);
        console.err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ERROR;
    }

    private static int report(Throwable problem, Console console) {
        if (unwrap(problem) instanceof Output.ClosedPipe) {
            return CLOSED_PIPE;
        }
        console.endProgress();
        console.say(describe(problem));
        return ERROR;
    }

    /** A failure on a worker thread arrives inside another exception. */
    private static Throwable unwrap(Throwable problem) {
        boolean wraps = problem instanceof UncheckedIOException || problem instanceof CompletionException;
        Throwable cause = problem.getCause();
        return wraps && cause != null ? unwrap(cause) : problem;
    }

    static String describe(Throwable failure) {
        Throwable problem = unwrap(failure);
        if (problem instanceof FileSystemException file && file.getReason() == null) {
            if (problem instanceof NoSuchFileException) {
                return file.getFile() + ": no such file";
            }
            return problem instanceof AccessDeniedException ? file.getFile() + ": permission denied" : file.toString();
        }
        boolean expected = problem instanceof IOException
                || problem instanceof IllegalArgumentException
                || problem instanceof MemoryLimitException;
        if (expected && problem.getMessage() != null) {
            return problem.getMessage();
        }
        if (problem instanceof OutOfMemoryError) {
            return "the Java heap is too small for this input: raise it, as in BLOOMLINE_OPTS=-Xmx512m";
        }
        if (problem instanceof InternalError
                && String.valueOf(problem.getMessage()).contains("unsafe memory access")) {
            return "a filter's file was cut short while in use: replace a filter with mv, never with cp";
        }
        StringWriter trace = new StringWriter();
        problem.printStackTrace(new PrintWriter(trace));
        return "unexpected failure: " + trace.toString().strip();
    }
}
