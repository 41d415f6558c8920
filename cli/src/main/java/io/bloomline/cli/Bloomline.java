package io.bloomline.cli;

import io.bloomline.cli.simulator.SimulateCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. */
@Command(name = "bloomline", mixinStandardHelpOptions = true)
public final class Bloomline {
    private Bloomline() {}

    public static void main(String[] args) {
        CommandLine root = new CommandLine(new Bloomline());
        for (Class<?> command : commands()) {
            root.addSubcommand(command);
        }
        System.exit(root.execute(args));
    }

    private static List<Class<?>> commands() {
        return List.of(CommandLine.HelpCommand.class, SimulateCommand.class);
    }
}
