package io.bloomline.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads a key from each line: all of it, or one of its blank-separated fields. */
final class LineReader implements BlockReader {
    private final ChunkReader chunks;
    private final Syntax syntax;
    private final byte[] comment;

    LineReader(InputStream in, Syntax syntax) {
        this.chunks = new ChunkReader(in, syntax);
        this.syntax = syntax;
        String prefix = syntax.comment();
        comment = prefix == null ? new byte[0] : prefix.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean read(Block block) throws IOException {
        return chunks.read(block.chunk);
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
        int firstWord = Text.skipBlanks(text, start, end);
        if (start == end || firstWord == end && !syntax.exact()) {
            return;
        }
        if (syntax.field() > 0) {
            start = firstWord;
            for (int field = 1; field < syntax.field() && start < end; field++) {
                start = Text.skipBlanks(text, Text.skipWord(text, start, end), end);
            }
            end = Text.skipWord(text, start, end);
        } else if (syntax.trims()) {
            start = firstWord;
            end = Text.trimmedEnd(text, start, end);
        }
        if (start == end) {
            block.skipKeyless(line.number);
        } else {
            block.keys().append(text, start, end, line.number);
            block.placeRecord(line.start, line.end);
        }
    }

    /** A comment starts a word, as in a shell, so a URL keeps its fragment. */
    private int endBeforeComment(byte[] text, int start, int end) {
        int wordEnd = start;
        while (wordEnd < end) {
            int word = Text.skipBlanks(text, wordEnd, end);
            if (Arrays.equals(text, word, Math.min(end, word + comment.length), comment, 0, comment.length)) {
                return wordEnd;
            }
            wordEnd = Text.skipWord(text, word, end);
        }
        return end;
    }
}
