package io.bloomline.cli.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Steps through a chunk's lines, and stops at the first that is not UTF-8 text. */
final class LineCursor {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** NUL, LF and CR are all below this byte, so one subtraction finds them in eight bytes at once. */
    private static final long PAST_CR = 0x0E0E0E0E0E0E0E0EL;

    private static final int NOT_DECODED = -1;

    private final byte[] bytes;
    private final int length;
    private final boolean crEndsLine;
    private final @Nullable Charset encoding;
    private int validBytes = NOT_DECODED;

    /** The line starts here, after any BOM. */
    int start;

    /** The line end starts here. */
    int textEnd;

    /** The next line starts here. */
    int end;

    /** The line's number in the chunk, from 1. */
    int number;

    LineCursor(Chunk chunk, Syntax syntax) {
        bytes = chunk.bytes;
        length = chunk.length;
        crEndsLine = syntax.crEndsLine();
        encoding = syntax.encoding();
    }

    boolean hasNext() {
        return end < length;
    }

    void next() throws BadLine {
        number++;
        start = end;
        long seen = 0;
        int at = start;
        while (true) {
            long word = (long) WORDS.get(bytes, at);
            seen |= word;
            long controls = (word - PAST_CR) & ~word & HIGH_BITS;
            if (controls == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(controls) >>> 3;
            int endLength = bytes[at] == '\n' ? 1 : lineEndLength(at);
            if (endLength > 0) {
                textEnd = at;
                end = at + endLength;
                break;
            }
            at++;
        }
        if ((seen & HIGH_BITS) != 0) {
            checkBeyondAscii();
        }
        if (textEnd - start > ChunkReader.MAX_LINE_BYTES) {
            throw ChunkReader.tooLong(number);
        }
    }

    private int lineEndLength(int at) throws BadLine {
        if (bytes[at] == '\r') {
            return at + 1 < length && bytes[at + 1] == '\n' ? 2 : crEndsLine ? 1 : 0;
        }
        // UTF-16 of Latin letters is valid UTF-8, and only its NULs give it away.
        if (bytes[at] == 0 && !StandardCharsets.UTF_8.equals(encoding)) {
            throw encoding != null
                    ? notText()
                    : new BadLine(
                            number,
                            "a NUL byte suggests that this is not UTF-8 text: name its encoding, as in"
                                    + " --encoding utf-16, or keep NULs with --encoding utf-8");
        }
        return 0;
    }

    private void checkBeyondAscii() throws BadLine {
        if (validBytes == NOT_DECODED) {
            validBytes = endOfValidText();
        }
        if (validBytes < textEnd) {
            throw notText();
        }
        // On any line, since files that were joined with cat keep theirs.
        if (bytes[start] == (byte) 0xEF && bytes[start + 1] == (byte) 0xBB && bytes[start + 2] == (byte) 0xBF) {
            start += 3;
        }
    }

    private int endOfValidText() {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer rest = ByteBuffer.wrap(bytes, start, length - start);
        CharBuffer discarded = CharBuffer.allocate(2048);
        CoderResult result;
        do {
            result = decoder.decode(rest, discarded.clear(), true);
        } while (result.isOverflow());
        return rest.position();
    }

    private BadLine notText() {
        return new BadLine(
                number,
                "this is not " + (encoding == null ? "UTF-8" : encoding.name())
                        + " text: name its encoding, as in --encoding windows-1252 or --encoding utf-16");
    }
}
