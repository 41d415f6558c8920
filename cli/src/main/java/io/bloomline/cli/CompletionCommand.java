package io.bloomline.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a tab completion script for bash and zsh.",
        footer = "  source <(bloomline completion)")
@SuppressWarnings("NullAway.Init")
final class CompletionCommand extends Subcommand {
    @Spec
    private CommandSpec spec;

    @Override
    int run(Console console) throws IOException {
        new Output(console).append(AutoComplete.bash("bloomline", spec.root().commandLine()));
        return Bloomline.OK;
    }
}
