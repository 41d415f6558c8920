package io.bloomline.cli.input;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where an input keeps its keys. At most one of the columns, the JSON paths and the field is given.
 *
 * @param columns the names or numbers of CSV columns
 * @param jsonPaths dotted paths into JSON Lines
 * @param field the field of a line, from 1, or 0 for none
 * @param delimiter what separates columns or fields, or null if the user did not say
 * @param header whether the first row is a header, where columns are given by number
 * @param encoding null unless the user named one
 * @param exact whether the blanks around a key are part of it
 */
public record Syntax(
        Purpose purpose,
        List<String> columns,
        List<String> jsonPaths,
        int field,
        @Nullable Character delimiter,
        boolean header,
        @Nullable String comment,
        @Nullable Charset encoding,
        boolean exact) {

    /** What a command does with the keys. */
    public enum Purpose {
        /** Puts them in a filter for other programs to ask. */
        STORE,
        /** Asks a filter that another program may have built. */
        LOOK_UP,
        /** Compares them only with each other, so they can be any bytes. */
        DEDUP
    }

    /** The options that decide what a record's key is, in one spelling for each meaning. */
    public String keyOptions() {
        if (takesWholeLines()) {
            return "whole lines";
        }
        if (!jsonPaths.isEmpty()) {
            return repeated("--json-key ", jsonPaths);
        }
        String split = delimiter == null || delimiter == ' ' ? "" : " --delimiter " + Text.nameOf(delimiter);
        String picked = field > 0 ? "--field " + field + split : repeated("--column ", columns);
        return (field > 0 ? picked : picked.toLowerCase(Locale.ROOT)) + (exact ? " --exact" : "");
    }

    private static String repeated(String option, List<String> values) {
        return values.stream().map(value -> option + value).collect(Collectors.joining(" "));
    }

    /** The number of columns or JSON values that make up one key. */
    public int keyParts() {
        return Math.max(1, columns.size() + jsonPaths.size());
    }

    boolean takesWholeLines() {
        return columns.isEmpty() && jsonPaths.isEmpty() && field == 0;
    }

    /** Whether every line is a key just as it stands, as it is to {@code awk '!seen[$0]++'}. */
    boolean comparesLines() {
        return purpose == Purpose.DEDUP && takesWholeLines();
    }

    /** Whether the blanks around a line, field or cell are dropped. */
    boolean trims() {
        return !exact && !comparesLines();
    }

    /**
     * Whether a key with blanks around it is looked up both with and without them. Spark and the Java API store such a
     * key as it is written, and the command line stores it trimmed.
     */
    boolean triesBothSpellings() {
        return purpose == Purpose.LOOK_UP && !exact;
    }

    /** Whether a key must be valid text. A key in the wrong encoding would never match the same key from elsewhere. */
    boolean needsText() {
        return purpose != Purpose.DEDUP;
    }

    /** The input's encoding, or null if that is UTF-8. */
    public @Nullable Charset otherEncoding() {
        return StandardCharsets.UTF_8.equals(encoding) ? null : encoding;
    }

    /** A line that is taken as it is may hold a CR, as logs of terminal output do. */
    boolean crEndsLine() {
        return trims() || !columns.isEmpty();
    }

    /** Refuses a key that is not UTF-8, or that holds a NUL which the user did not allow, unless any bytes will do. */
    void checkKey(byte[] text, int start, int end, long line) throws BadLine {
        if (!needsText()) {
            return;
        }
        if (Text.endOfValid(text, start, end) < end) {
            throw new BadLine(
                    line,
                    "the key is not UTF-8 text: name the file's encoding, as in --encoding windows-1252 or"
                            + " --encoding utf-16");
        }
        if (encoding == null && Text.indexOf(text, start, end, 0) < end) {
            throw new BadLine(line, "the key holds a NUL byte: if that is meant, give --encoding utf-8");
        }
    }
}
