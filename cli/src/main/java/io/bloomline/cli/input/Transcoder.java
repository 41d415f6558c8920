package io.bloomline.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** Text in another encoding as UTF-8. Bytes that do not decode become a NUL, which is refused with its line number. */
final class Transcoder extends InputStream {
    private final InputStream in;
    private final Reader reader;
    private final char[] chars = new char[32 << 10];
    private ByteBuffer encoded = ByteBuffer.allocate(0);

    Transcoder(InputStream in, Charset encoding) {
        this.in = in;
        reader = new InputStreamReader(
                in,
                encoding.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith("\0"));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!encoded.hasRemaining()) {
            // A decoder writes both halves of a surrogate pair or neither.
            int count = reader.read(chars);
            if (count < 0) {
                return -1;
            }
            encoded = StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars, 0, count));
        }
        int count = Math.min(length, encoded.remaining());
        encoded.get(target, offset, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 1 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
        // Closing the reader would wait for a thread that is stuck reading a pipe.
        in.close();
    }
}
