package io.bloomline.cli;

import java.util.Locale;
import java.util.StringJoiner;

/** Facts, gathered both as aligned lines and as the members of a JSON object. */
final class Report {
    private final StringBuilder lines = new StringBuilder();
    private final StringJoiner members = new StringJoiner(",\n");

    Report line(String label, String value) {
        lines.append(String.format(Locale.ROOT, "%-16s%s\n", label, value));
        return this;
    }

    /** A number, a boolean, or JSON text. */
    Report member(String name, Object value) {
        members.add("  \"" + name + "\": " + value);
        return this;
    }

    /** One of the program's own words, which need no escaping. */
    Report word(String name, Object word) {
        return member(name, "\"" + word + "\"");
    }

    String text() {
        return lines.toString();
    }

    String json() {
        return unclosedJson() + "\n}\n";
    }

    /** For a caller that streams a last member. */
    String unclosedJson() {
        return "{\n" + members;
    }
}
