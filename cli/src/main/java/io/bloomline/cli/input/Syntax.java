package io.bloomline.cli.input;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Where an input keeps its keys.
 *
 * @param column a CSV column's name or number, or null for plain lines
 * @param delimiter the CSV delimiter, or null to find it from the header
 * @param header whether CSV has a header row, or null to judge by its first row
 * @param field the blank-separated field, from 1, or 0 for the whole line
 * @param encoding null unless the user named one
 * @param trims whether blanks around a key are dropped
 * @param exact whether even a line of blanks alone is a key
 */
public record Syntax(
        @Nullable String column,
        @Nullable Character delimiter,
        @Nullable Boolean header,
        int field,
        @Nullable String comment,
        @Nullable Charset encoding,
        boolean trims,
        boolean exact) {

    /** A line that is taken as it is may hold a CR, as logs of terminal output do. */
    boolean crEndsLine() {
        return trims || column != null;
    }
}
