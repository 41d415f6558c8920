package io.bloomline.recipes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ties the manual to compiled code. In Markdown, a line {@code <!-- recipe: Name -->} says that the next fenced block
 * holds the lines between "snippet start" and "snippet end" in Name.java.
 */
final class Snippets {
    static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();
    static final Path SOURCES = CHECKOUT.resolve("examples/recipes/src/main/java/io/bloomline/recipes");

    private static final Pattern IN_SOURCE = Pattern.compile("(?s)// snippet start\n(.*?)\n *// snippet end");

    /** The block is optional, so that a marker which has lost it shows as a difference. */
    private static final Pattern IN_MARKDOWN =
            Pattern.compile("(?s)<!--\\s*recipe:\\s*(\\S+?)\\s*-->(?:\\s*```java\n(.*?)\n```)?");

    record Quote(String recipe, String code) {}

    private Snippets() {}

    static String of(String recipe) throws IOException {
        Matcher snippet = IN_SOURCE.matcher(Files.readString(SOURCES.resolve(recipe + ".java")));
        if (!snippet.find()) {
            throw new IllegalArgumentException(recipe + ".java marks no snippet");
        }
        return snippet.group(1).stripIndent();
    }

    static List<Quote> quotedIn(String markdown) {
        List<Quote> quotes = new ArrayList<>();
        for (Matcher marker = IN_MARKDOWN.matcher(markdown); marker.find(); ) {
            quotes.add(new Quote(marker.group(1), marker.group(2) == null ? "" : marker.group(2)));
        }
        return quotes;
    }
}
