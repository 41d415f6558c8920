package io.bloomline.cli;

import io.bloomline.cli.input.Block;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Standard output. Once a call has returned, its text has left the process. */
final class Output implements Appendable {
    private final OutputStream out;
    private final @Nullable Writer encoder;
    private byte[] lastHeader = {};

    Output(OutputStream out) {
        this(out, null);
    }

    /** Records go out in the encoding that they came in. */
    Output(OutputStream out, @Nullable Charset encoding) {
        this.out = out;
        boolean converts = encoding != null && !encoding.equals(StandardCharsets.UTF_8) && encoding.canEncode();
        encoder = converts ? new OutputStreamWriter(out, encoding) : null;
    }

    /** Writes the records whose key has this answer. A CSV header goes first, unless it repeats the one before. */
    void writeRecords(Block block, boolean answer) throws IOException {
        byte[] header = block.header();
        if (header != null && !Arrays.equals(header, lastHeader)) {
            write(header, header.length);
            lastHeader = header;
        }
        int length = block.gather(answer);
        if (length > 0) {
            write(block.text(), length);
        }
    }

    /** Writes whole characters of UTF-8. */
    private void write(byte[] text, int length) throws IOException {
        try {
            if (encoder == null) {
                out.write(text, 0, length);
            } else {
                encoder.write(new String(text, 0, length, StandardCharsets.UTF_8));
                encoder.flush();
            }
        } catch (IOException e) {
            throw isClosedPipe(e) ? new ClosedPipe() : new IOException("standard output: " + e.getMessage(), e);
        }
    }

    @Override
    public Output append(CharSequence text) throws IOException {
        byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
        write(bytes, bytes.length);
        return this;
    }

    @Override
    public Output append(CharSequence text, int start, int end) throws IOException {
        return append(text.subSequence(start, end));
    }

    @Override
    public Output append(char character) throws IOException {
        return append(String.valueOf(character));
    }

    /** Java gives only the error's text, in the user's language. So this breaks a pipe of its own, and compares. */
    private static boolean isClosedPipe(IOException failure) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }

    /** The reader of standard output has gone, which ends a command with no message. */
    static final class ClosedPipe extends IOException {
        private static final long serialVersionUID = 1L;
    }
}
