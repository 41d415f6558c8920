package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import io.bloomline.hash.Platform;
import io.bloomline.layout.CounterLayout;
import io.bloomline.layout.CountingKernel;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.Snapshot;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.spec.Specs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import org.agrona.DirectBuffer;

/**
 * A filter that can remove keys, in at most five times a plain filter's memory at rates of 1% and below. Every add
 * counts, so a key added twice needs two removes. A counter that reaches 15 stays there, which can keep a removed key
 * present but never hides one.
 *
 * <p><b>Remove only a key whose add has returned, and no more often than it was added.</b> Removing a false positive
 * takes from other keys' counters, and they may then read as absent.
 *
 * <p>Two guarantees differ from those of the other filters. A key is found only while its adds outnumber its removes.
 * And at most one racing add wins only while no remove runs, since a remove can make a key new again.
 */
public final class CountingBloomFilter extends ArrayFilter<CountingKernel> {
    private CountingBloomFilter(Header header, Memory counters) {
        super(header.spec(), Objects.requireNonNull(header.counters()).kernel(counters), false);
    }

    @Override
    Header header() {
        return Header.ofCounting(spec, (CounterLayout) kernel().layout());
    }

    /**
     * Creates an empty filter in private memory.
     *
     * @throws IllegalArgumentException if the spec is classic
     * @throws MemoryLimitException if the machine lacks the memory
     */
    public static CountingBloomFilter allocate(FilterSpec spec) {
        Platform.require();
        Header header = Header.ofCounting(spec, Specs.counters(spec));
        return new CountingBloomFilter(header, Memory.allocateZeroed(header.bodyBytes()));
    }

    /** Reads and verifies a saved counting filter. */
    public static CountingBloomFilter load(Path file) throws IOException {
        return of(FilterIo.load(file, FilterKind.COUNTING));
    }

    /** Reads and verifies one counting filter, and leaves the stream open just past it. */
    public static CountingBloomFilter readFrom(InputStream in) throws IOException {
        return of(FilterIo.read(in, FilterKind.COUNTING));
    }

    static CountingBloomFilter of(Snapshot snapshot) {
        return new CountingBloomFilter(snapshot.header(), snapshot.bits());
    }

    /** Undoes one add of a long key. Lock-free. Returns false, and changes nothing, if the key is surely absent. */
    public boolean remove(long key) {
        return removeHash(hasher.hash(key));
    }

    /** As {@link #remove(long)}, for the text's UTF-8 bytes. */
    public boolean remove(CharSequence key) {
        return removeHash(hasher.hash(key));
    }

    /** As {@link #remove(long)}, for the whole array. */
    public boolean remove(byte[] key) {
        return removeHash(hasher.hash(key));
    }

    /** As {@link #remove(long)}, for a range of the array. */
    public boolean remove(byte[] key, int offset, int length) {
        return removeHash(hasher.hash(key, offset, length));
    }

    /** As {@link #remove(long)}, for the bytes from the position to the limit, moving neither. */
    public boolean remove(ByteBuffer key) {
        return removeHash(hasher.hash(key));
    }

    /** As {@link #remove(long)}, for a range of the buffer. */
    public boolean remove(DirectBuffer key, int offset, int length) {
        return removeHash(hasher.hash(key, offset, length));
    }

    /** As {@link #remove(long)}, for the 16 big-endian bytes of the pair. */
    public boolean remove(long high, long low) {
        return removeHash(hasher.hash(high, low));
    }

    private boolean removeHash(long hash) {
        boolean removed = kernel().remove(hash);
        requireStillOpen();
        return removed;
    }
}
