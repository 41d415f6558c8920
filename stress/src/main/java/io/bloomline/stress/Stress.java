package io.bloomline.stress;

import io.bloomline.stress.pass.Pass;
import io.bloomline.stress.soak.Soak;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Pattern;

/** The entry point of stress.jar. It exits with 0 for success, 1 for a failed check and 2 for bad arguments. */
public final class Stress {
    private static final String USAGE = """
            usage: java -jar stress.jar short [PATTERN]
                   java -jar stress.jar long [MINUTES [PATTERN]]    8 minutes by default
                   java -jar stress.jar soak [MINUTES]              10 minutes by default
            PATTERN is a regular expression that picks trials by name, such as 'OneWinner|WINDOW'.""";

    private Stress() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            System.exit(run(args) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + System.lineSeparator() + USAGE);
            System.exit(2);
        }
    }

    private static boolean run(String[] args) throws IOException, InterruptedException {
        String command = argument(args, 0, "");
        if (args.length > (command.equals("long") ? 3 : 2)) {
            throw new IllegalArgumentException("too many arguments");
        }
        return switch (command) {
            case "short" -> Pass.runShort(Pattern.compile(argument(args, 1, "")));
            case "long" -> Pass.runLong(minutes(argument(args, 1, "8")), Pattern.compile(argument(args, 2, "")));
            case "soak" -> Soak.run(minutes(argument(args, 1, "10")));
            default -> throw new IllegalArgumentException("the command must be short, long or soak");
        };
    }

    private static String argument(String[] args, int index, String otherwise) {
        return index < args.length ? args[index] : otherwise;
    }

    private static Duration minutes(String text) {
        if (!text.matches("[0-9]{1,5}(\\.[0-9]+)?") || Double.parseDouble(text) == 0) {
            throw new IllegalArgumentException("MINUTES must be a number above 0 and below 100000, but is " + text);
        }
        return Duration.ofMillis(Math.round(Double.parseDouble(text) * 60_000));
    }
}
