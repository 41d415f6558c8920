package io.bloomline.cli.input;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Consecutive records of one input, with a key for each. Blocks are reused, and one thread holds one at a time. */
public final class Block {
    private final KeyRun keys;
    final Chunk chunk = new Chunk();

    /** Each record's start and end in the chunk, its line end included. */
    private int[] bounds = new int[2048];

    long sequence;
    long lines;
    long keyless;
    long firstKeylessLine;
    boolean isLast;
    byte @Nullable [] header;

    /** What ended the input after this block's records. */
    @Nullable
    IOException failure;

    Block(FilterSpec spec) {
        keys = new KeyRun(spec);
    }

    public KeyRun keys() {
        return keys;
    }

    /** The CSV header row, if it stood just before this block's records. */
    public byte @Nullable [] header() {
        return header;
    }

    /** The records' UTF-8 text. */
    public byte[] text() {
        return chunk.bytes;
    }

    /** Moves the records whose key has this answer to the start of {@link #text()}, and returns their length. */
    public int gather(boolean answer) {
        byte[] text = chunk.bytes;
        boolean[] answers = keys.answers();
        int length = 0;
        for (int i = 0, count = keys.size(); i < count; i++) {
            if (answers[i] == answer) {
                int start = bounds[2 * i];
                while (i + 1 < count && answers[i + 1] == answer && bounds[2 * i + 2] == bounds[2 * i + 1]) {
                    i++;
                }
                int run = bounds[2 * i + 1] - start;
                System.arraycopy(text, start, text, length, run);
                length += run;
            }
        }
        return length;
    }

    void clear() {
        keys.clear();
        chunk.length = 0;
        lines = 0;
        keyless = 0;
        isLast = false;
        header = null;
        failure = null;
    }

    /** Places the record of the key that was appended last. */
    void placeRecord(int start, int end) {
        int at = 2 * keys.size() - 2;
        if (at == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * at);
        }
        bounds[at] = start;
        bounds[at + 1] = end;
    }

    void skipKeyless(long line) {
        if (keyless++ == 0) {
            firstKeylessLine = line;
        }
    }
}
