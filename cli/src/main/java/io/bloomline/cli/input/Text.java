package io.bloomline.cli.input;

/** Blanks in UTF-8 text, and input as messages show it. */
final class Text {
    private static final int QUOTED_LENGTH = 60;

    private Text() {}

    /** Includes the no-break spaces that come with text copied from a web page. */
    static boolean isBlank(int codePoint) {
        return Character.isWhitespace(codePoint) || Character.isSpaceChar(codePoint);
    }

    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** The index of the first character in a range of valid UTF-8 that is not blank, or its end. */
    static int skipBlanks(byte[] text, int start, int end) {
        int at = start;
        for (int length; at < end && (length = blankLength(text, at)) > 0; ) {
            at += length;
        }
        return at;
    }

    /** The index of the first blank in a range of valid UTF-8, or its end. */
    static int skipWord(byte[] text, int start, int end) {
        int at = start;
        while (at < end && blankLength(text, at) == 0) {
            at++;
        }
        return at;
    }

    /** The end of a range of valid UTF-8 without its trailing blanks. */
    static int trimmedEnd(byte[] text, int start, int end) {
        int kept = end;
        while (kept > start && text[kept - 1] <= ' ') {
            int last = kept - 1;
            while ((text[last] & 0xC0) == 0x80) {
                last--;
            }
            if (blankLength(text, last) == 0) {
                break;
            }
            kept = last;
        }
        return kept;
    }

    /** Zero unless a blank starts here. No blank takes four bytes. */
    private static int blankLength(byte[] text, int at) {
        int first = text[at];
        if (first >= 0) {
            return first <= ' ' && isBlank(first) ? 1 : 0;
        }
        if ((first & 0xE0) == 0xC0) {
            return isBlank((first & 0x1F) << 6 | text[at + 1] & 0x3F) ? 2 : 0;
        }
        boolean threeBytes = (first & 0xF0) == 0xE0;
        return threeBytes && isBlank((first & 0x0F) << 12 | (text[at + 1] & 0x3F) << 6 | text[at + 2] & 0x3F) ? 3 : 0;
    }

    /** Short, and with no control character for a terminal to obey. */
    static String quote(String text) {
        String shown = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
    }
}
