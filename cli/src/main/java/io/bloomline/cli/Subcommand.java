package io.bloomline.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** What every command shares. Picocli fills the fields, here and in subclasses, before it calls. */
@Command(mixinStandardHelpOptions = true, footerHeading = "%nExamples:%n")
@SuppressWarnings("NullAway.Init")
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private Bloomline parent;

    @Override
    public final Integer call() throws IOException {
        return run(parent.console);
    }

    /** Returns the exit status. */
    abstract int run(Console console) throws IOException;
}
