package io.bloomline.cli.input;

import io.bloomline.cli.input.Syntax.Purpose;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reads a key from each line: all of it, or one of its fields. */
final class LineReader implements BlockReader {
    private static final byte[] BLANKS = {};

    private final ChunkReader chunks;
    private final Syntax syntax;
    private final FirstLine firstLine;
    private final byte[] comment;
    private final Consumer<String> notices;
    private final AtomicBoolean aliasMentioned = new AtomicBoolean();

    /** What separates fields, or {@link #BLANKS} for any run of blanks. */
    private final byte[] delimiter;

    LineReader(InputStream in, Syntax syntax, boolean namedTsv, Consumer<String> notices) {
        this.notices = notices;
        this.chunks = new ChunkReader(in, syntax);
        this.syntax = syntax;
        firstLine = new FirstLine(syntax, namedTsv);
        String prefix = syntax.comment();
        comment = prefix == null ? new byte[0] : prefix.getBytes(StandardCharsets.UTF_8);
        Character given = syntax.delimiter();
        char separator = given != null ? given : namedTsv ? '\t' : ' ';
        delimiter = separator == ' ' ? BLANKS : String.valueOf(separator).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean read(Block block) throws IOException {
        if (!chunks.read(block.chunk)) {
            return false;
        }
        firstLine.lookIn(block.chunk);
        return true;
    }

    @Override
    public void parse(Block block) throws BadLine {
        LineCursor line = new LineCursor(block.chunk, syntax);
        while (line.hasNext()) {
            takeNext(line, block);
        }
        block.lines = line.number;
    }

    private void takeNext(LineCursor line, Block block) throws BadLine {
        line.next();
        byte[] text = block.chunk.bytes;
        int start = line.start;
        int end = comment.length == 0 ? line.textEnd : endBeforeComment(text, start, line.textEnd);
        boolean isRecord = start == end
                ? syntax.comparesLines() && end == line.textEnd
                : !syntax.trims() || Text.skipBlanks(text, start, end) < end;
        if (!isRecord) {
            return;
        }
        if (syntax.field() > 0 && delimiter == BLANKS) {
            start = startOfWord(text, start, end);
            int wordEnd = Text.skipWord(text, start, end);
            if (firstLine.isTabbedTable()) {
                requireSameAsCell(text, line, end, start, wordEnd);
            } else if (firstLine.isHostsFile() && syntax.field() == 2 && syntax.purpose() == Purpose.STORE) {
                mentionAlias(text, line, Text.skipBlanks(text, wordEnd, end), end);
            }
            end = wordEnd;
        } else if (syntax.field() > 0) {
            start = startOfCell(text, start, end, delimiter);
            end = indexOf(text, start, end, delimiter);
        }
        block.keyMaker.appendRange(text, start, end, line);
        block.endRecord(line.start, line.end, line.number);
    }

    private int startOfWord(byte[] text, int start, int end) {
        int at = Text.skipBlanks(text, start, end);
        for (int field = 1; field < syntax.field() && at < end; field++) {
            at = Text.skipBlanks(text, Text.skipWord(text, at, end), end);
        }
        return at;
    }

    private int startOfCell(byte[] text, int start, int end, byte[] separator) {
        int at = start;
        for (int field = 1; field < syntax.field() && at < end; field++) {
            at = Math.min(end, indexOf(text, at, end, separator) + separator.length);
        }
        return at;
    }

    private static int indexOf(byte[] text, int start, int end, byte[] wanted) {
        int at = Text.indexOf(text, start, end, wanted[0]);
        while (wanted.length > 1 && at < end && !startsWith(text, at, end, wanted)) {
            at = Text.indexOf(text, at + 1, end, wanted[0]);
        }
        return at;
    }

    private static boolean startsWith(byte[] text, int start, int end, byte[] prefix) {
        return Arrays.equals(text, start, Math.min(end, start + prefix.length), prefix, 0, prefix.length);
    }

    /** In a table of tabs, a cell that is empty or holds a blank would shift the words, and with them the key. */
    private void requireSameAsCell(byte[] text, LineCursor line, int end, int wordStart, int wordEnd) throws BadLine {
        byte[] tab = {'\t'};
        if (indexOf(text, line.start, end, tab) == end) {
            return;
        }
        int cellStart = startOfCell(text, line.start, end, tab);
        int cellEnd = Text.trimmedEnd(text, cellStart, indexOf(text, cellStart, end, tab));
        if (!Arrays.equals(text, Text.skipBlanks(text, cellStart, cellEnd), cellEnd, text, wordStart, wordEnd)) {
            throw new BadLine(
                    line.number,
                    "field " + syntax.field() + " depends on whether the line is split at tabs or at all blanks: give"
                            + " --delimiter tab, or --delimiter ' ' for all blanks");
        }
    }

    /** A line of a hosts file may have more names than the one in field 2, and the filter will lack those. */
    private void mentionAlias(byte[] text, LineCursor line, int alias, int end) {
        boolean isName = alias < end && text[alias] != '#' && text[line.start] != '#';
        if (isName && !aliasMentioned.getAndSet(true)) {
            notices.accept(Text.quote(line.text()) + " has several names, and only a line's first is taken:"
                    + " add the others with --field 3, and so on");
        }
    }

    /** A comment starts a word, as in a shell, so a URL keeps its fragment. */
    private int endBeforeComment(byte[] text, int start, int end) {
        int wordEnd = start;
        while (wordEnd < end) {
            int word = Text.skipBlanks(text, wordEnd, end);
            if (startsWith(text, word, end, comment)) {
                return wordEnd;
            }
            wordEnd = Text.skipWord(text, word, end);
        }
        return end;
    }
}
