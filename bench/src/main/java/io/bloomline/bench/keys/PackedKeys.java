package io.bloomline.bench.keys;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Keys back to back off the heap, as in a network buffer. The two views hold the same bytes. */
public record PackedKeys(ByteBuffer buffer, DirectBuffer direct, int[] starts) {
    static PackedKeys of(byte[][] keys) {
        int[] starts = new int[keys.length + 1];
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int i = 0; i < keys.length; i++) {
            all.writeBytes(keys[i]);
            starts[i + 1] = all.size();
        }
        ByteBuffer buffer =
                ByteBuffer.allocateDirect(all.size()).put(all.toByteArray()).clear();
        return new PackedKeys(buffer.duplicate(), new UnsafeBuffer(buffer), starts);
    }

    public int start(int index) {
        return starts[index];
    }

    public int length(int index) {
        return starts[index + 1] - starts[index];
    }

    /** Moves the buffer's position and limit onto a key. */
    public ByteBuffer select(int index) {
        return buffer.limit(starts[index + 1]).position(starts[index]);
    }
}
