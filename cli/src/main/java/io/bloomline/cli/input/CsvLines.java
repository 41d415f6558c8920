package io.bloomline.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSV input's lines, one at a time, with a way to put back those that the search for the header looked at. */
final class CsvLines implements CsvRows.Source {
    private final ChunkReader chunks;
    private final Syntax syntax;
    private final Chunk chunk = new Chunk();
    private final ArrayDeque<Line> putBack = new ArrayDeque<>();
    private LineCursor cursor;
    private long earlierLines;
    private boolean allClean = true;

    CsvLines(InputStream in, Syntax syntax) {
        this.chunks = new ChunkReader(in, syntax);
        this.syntax = syntax;
        cursor = new LineCursor(chunk, syntax);
    }

    /** Whether {@link #next()} would return without reading. */
    boolean isReady() {
        return !putBack.isEmpty() || cursor.hasNext();
    }

    /** Whether no line so far has had a NUL or a stray byte. */
    boolean allClean() {
        return allClean;
    }

    void putBack(List<Line> lines) {
        putBack.addAll(lines);
    }

    @Override
    public @Nullable Line next() throws IOException {
        if (!putBack.isEmpty()) {
            return putBack.poll();
        }
        try {
            if (!cursor.hasNext()) {
                earlierLines += cursor.number;
                boolean more = chunks.read(chunk);
                cursor = new LineCursor(chunk, syntax);
                if (!more) {
                    return null;
                }
            }
            cursor.next();
        } catch (BadLine e) {
            throw e.after(earlierLines);
        }
        allClean &= cursor.isClean;
        String end = cursor.end - cursor.textEnd == 2 ? "\r\n" : chunk.bytes[cursor.textEnd] == '\r' ? "\r" : "\n";
        return new Line(earlierLines + cursor.number, cursor.text(), end);
    }

    record Line(long number, String text, String end) {}
}
