package io.bloomline.bench.library;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.io.DirectBufferInputStream;

/**
 * A library that is too slow to fill with 100 million keys in each fork. A small filter at the same load has the same
 * share of set bits, so repeating its bits gives a large filter that behaves as a filled one.
 */
interface Tiling<F> {
    /** Makes a filter of the full size from the sample's bits, through the library's public means of loading one. */
    F tile(F sample) throws IOException;

    static long[] words(long[] sample, int header, int words) {
        return repeat(sample, sample.length, new long[header + words], header + words, header);
    }

    static byte[] bytes(byte[] sample, int header, int words) {
        int length = Math.toIntExact(header + (long) words * Long.BYTES);
        return repeat(sample, sample.length, new byte[length], length, header);
    }

    /** Stretches a serialized form whose header ends in its big-endian count of words. */
    static InputStream serialized(ByteArrayOutputStream sample, int header, int words) {
        ByteBuffer stretched = ByteBuffer.wrap(bytes(sample.toByteArray(), header, words));
        stretched.putInt(header - Integer.BYTES, words);
        // Unlike ByteArrayInputStream, this takes no lock for each word.
        return new DirectBufferInputStream(new UnsafeBuffer(stretched));
    }

    /** Copies the sample's header to {@code target}, and fills the rest with what follows the header. */
    private static <A> A repeat(A sample, int sampleLength, A target, int targetLength, int header) {
        System.arraycopy(sample, 0, target, 0, header);
        int period = sampleLength - header;
        for (long at = header; at < targetLength; at += period) {
            System.arraycopy(sample, header, target, (int) at, (int) Math.min(period, targetLength - at));
        }
        return target;
    }
}
