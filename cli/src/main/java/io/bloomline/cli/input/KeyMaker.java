package io.bloomline.cli.input;

import java.nio.charset.StandardCharsets;

/** Turns the text that a reader picked out of a record into a key, and appends that to a run. */
final class KeyMaker {
    /** Fewer digits than this cannot overflow a long. */
    private static final int SAFE_DIGITS = 18;

    private final KeyRun keys;
    private final KeyCoder coder;
    private final Syntax syntax;
    private final boolean takesLongs;
    private final boolean triesBothSpellings;
    private final byte[][] encoded;

    KeyMaker(KeyRun keys, KeyCoder coder, Syntax syntax) {
        this.keys = keys;
        this.coder = coder;
        this.syntax = syntax;
        takesLongs = coder.takesLongs();
        triesBothSpellings = syntax.triesBothSpellings() && !takesLongs;
        encoded = new byte[syntax.keyParts()][];
    }

    /** Appends the key in a range of the cursor's line. A range that is empty, or trims to nothing, has no key. */
    void appendRange(byte[] text, int start, int end, LineCursor line) throws BadLine {
        boolean trims = syntax.trims();
        int keyStart = trims ? Text.skipBlanks(text, start, end) : start;
        int keyEnd = trims ? Text.trimmedEnd(text, keyStart, end) : end;
        if (keyStart == keyEnd && (takesLongs || !syntax.comparesLines())) {
            return;
        }
        if (!line.isClean) {
            syntax.checkKey(text, keyStart, keyEnd, line.number);
        }
        append(text, keyStart, keyEnd, line.number);
        if (triesBothSpellings && keyEnd - keyStart < end - start) {
            append(text, start, end, line.number);
        }
    }

    /**
     * Appends the key that these cells or JSON values make. If all of them are empty there is none, and this returns
     * false.
     *
     * @param clean whether the parts are known to have no NUL and no stray byte
     */
    boolean appendParts(String[] parts, boolean trims, boolean clean, long line) throws BadLine {
        boolean padded = false;
        boolean empty = true;
        for (String part : parts) {
            String trimmed = Text.trim(part);
            padded |= trimmed.length() < part.length();
            empty &= (trims ? trimmed : part).isEmpty();
        }
        if (!empty) {
            appendSpelling(parts, trims, clean, line);
            if (padded && triesBothSpellings) {
                appendSpelling(parts, !trims, clean, line);
            }
        }
        return !empty;
    }

    private void appendSpelling(String[] parts, boolean trimmed, boolean clean, long line) throws BadLine {
        for (int i = 0; i < parts.length; i++) {
            String part = trimmed ? Text.trim(parts[i]) : parts[i];
            encoded[i] = clean ? part.getBytes(StandardCharsets.UTF_8) : Text.encodeWithStrays(part);
            if (!clean) {
                syntax.checkKey(encoded[i], 0, encoded[i].length, line);
            }
        }
        if (parts.length == 1) {
            append(encoded[0], 0, encoded[0].length, line);
        } else {
            keys.append(coder.code(encoded));
        }
    }

    private void append(byte[] text, int start, int end, long line) throws BadLine {
        try {
            keys.append(takesLongs ? coder.code(number(text, start, end, line)) : coder.code(text, start, end - start));
        } catch (IllegalArgumentException e) {
            throw new BadLine(line, String.valueOf(e.getMessage()));
        }
    }

    private long number(byte[] text, int start, int end, long line) throws BadLine {
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        boolean digitsOnly = first < end;
        long value = 0;
        for (int i = first; i < end; i++) {
            int digit = text[i] - '0';
            digitsOnly &= digit >= 0 && digit <= 9;
            value = 10 * value + digit;
        }
        if (digitsOnly && end - first <= SAFE_DIGITS) {
            return negative ? -value : value;
        }
        String key = new String(text, start, end - start, StandardCharsets.UTF_8);
        if (!digitsOnly) {
            boolean mayBeHeader = line == 1 && !syntax.columns().isEmpty();
            throw new BadLine(
                    line,
                    Text.quote(key) + " is not a whole number, and this filter's keys are longs"
                            + (mayBeHeader ? ": if the row is a header, give --header" : ""));
        }
        try {
            return Long.parseLong(key);
        } catch (NumberFormatException e) {
            throw new BadLine(line, Text.quote(key) + " does not fit a signed 64-bit long: build with --keys text");
        }
    }
}
