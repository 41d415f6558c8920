package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.hash.Platform;
import io.bloomline.offheap.file.FilterKind;
import io.bloomline.offheap.file.Header;
import io.bloomline.offheap.file.MappedFile;
import io.bloomline.offheap.file.Snapshot;
import io.bloomline.offheap.file.SnapshotReader;
import io.bloomline.offheap.kernel.BitSets;
import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of fixed size, in private memory or in a file that processes share.
 *
 * <pre>{@code
 * try (BloomFilter seen = BloomFilter.allocate(FilterSpec.ofLongs(1_000_000, 0.001))) {
 *     boolean isNew = seen.add(42);
 *     boolean present = seen.mightContain(42);
 * }
 * }</pre>
 *
 * <p>The set operations take another {@code BloomFilter} or a read-only mapping, with the same key type, hash, seed and
 * geometry. Any other is refused with an {@link IllegalArgumentException} that names the difference, and nothing
 * changes. Methods that read a file throw {@link FilterFormatException} if it is not a whole, undamaged plain filter,
 * and methods that take memory throw {@link MemoryLimitException} if the machine lacks it.
 */
public final class BloomFilter extends ArrayFilter {
    private final boolean mapped;

    /** Dropped on closing, so that a closed filter does not keep its mapping alive. */
    private volatile @Nullable MappedFile file;

    private BloomFilter(Header header, Memory bits, boolean openedUnsealed, @Nullable MappedFile file) {
        super(header, Kernel.of(header.spec().layout(), bits), openedUnsealed);
        this.mapped = file != null;
        this.file = file;
    }

    /** Creates an empty filter in private memory. */
    public static BloomFilter allocate(FilterSpec spec) {
        Platform.require();
        Header header = Header.ofPlain(Plan.of(spec));
        return new BloomFilter(header, Memory.allocateZeroed(header.bodyBytes()), false, null);
    }

    /** Reads and verifies a file into private memory. Later adds do not reach the file. */
    public static BloomFilter load(Path file) throws IOException {
        return of(SnapshotReader.load(file, FilterKind.PLAIN));
    }

    /** Reads and verifies one filter into private memory, and leaves the stream open just past it. */
    public static BloomFilter readFrom(InputStream in) throws IOException {
        return of(SnapshotReader.read(in, FilterKind.PLAIN));
    }

    /**
     * As {@link #openReadWrite}, but first creates an empty filter if there is no file. Creators may race. The disk
     * space is reserved at once, and a failure leaves no file.
     *
     * @throws IllegalArgumentException if the file was made from another spec
     */
    public static BloomFilter openOrCreate(Path file, FilterSpec spec) throws IOException {
        Platform.require();
        return of(MappedFile.openOrCreate(file, Plan.of(spec)));
    }

    /**
     * Verifies a file and maps it for adds and lookups, which any number of processes on this host may do at once. An
     * add that has returned survives the death of the process. Nothing may truncate the file while it is mapped.
     */
    public static BloomFilter openReadWrite(Path file) throws IOException {
        return of(MappedFile.open(file, null));
    }

    /** Verifies a file and maps it for lookups, which see writers' adds at once. Nothing may truncate the file. */
    public static MembershipQuery openReadOnly(Path file) throws IOException {
        return new ReadOnlyFilter(of(MappedFile.mapReadOnly(file, true)));
    }

    /** As {@link #openReadOnly}, but checks only the header and the length, and so opens a file of any size at once. */
    public static MembershipQuery openReadOnlyUnverified(Path file) throws IOException {
        return new ReadOnlyFilter(of(MappedFile.mapReadOnly(file, false)));
    }

    static BloomFilter of(Snapshot snapshot) {
        return new BloomFilter(snapshot.header(), snapshot.bits(), snapshot.unsealed(), null);
    }

    private static BloomFilter of(MappedFile.Opened opened) {
        Snapshot snapshot = opened.snapshot();
        return new BloomFilter(snapshot.header(), snapshot.bits(), snapshot.unsealed(), opened.file());
    }

    @Override
    boolean addHash(long hash) {
        return mapped ? addToFile(hash) : super.addHash(hash);
    }

    private boolean addToFile(long hash) {
        MappedFile open = file();
        int ticket = open.beginWrite();
        try {
            return super.addHash(hash);
        } finally {
            open.endWrite(ticket);
        }
    }

    @Override
    int addHashes(long[] hashes, int from, int count, boolean[] isNew, int at) {
        if (!mapped) {
            return kernel().addAll(hashes, from, count, isNew, at);
        }
        MappedFile open = file();
        int ticket = open.beginWrite();
        try {
            return kernel().addAll(hashes, from, count, isNew, at);
        } finally {
            open.endWrite(ticket);
        }
    }

    /** Removes every key. This is not atomic: an add that races with it may or may not survive. */
    public void clear() {
        rewrite(bits -> bits.zero(0, header.bodyBytes()));
    }

    /** Returns a filter in private memory that holds every add that had returned before this call. */
    public BloomFilter copy() {
        return new BloomFilter(header, kernel().memory().copy(header.bodyBytes()), openedUnsealed(), null);
    }

    /** Adds all of the other filter's keys. Adds and lookups may run on both meanwhile. */
    public void unionWith(MembershipQuery other) {
        Memory source = bitsOf(other);
        rewrite(bits -> BitSets.unite(bits, source, header.bodyBytes()));
    }

    /**
     * Keeps the keys that the other filter has too. The rate is then no higher than either filter's, but higher than
     * that of a filter built from the common keys alone, and {@code estimatedKeys} runs high for the same reason.
     */
    public void intersectWith(MembershipQuery other) {
        Memory source = bitsOf(other);
        rewrite(bits -> BitSets.intersect(bits, source, header.bodyBytes()));
    }

    /** Whether the other filter finds every key that this one finds. */
    public boolean isSubsetOf(MembershipQuery other) {
        return BitSets.isSubset(kernel().memory(), bitsOf(other), header.bodyBytes());
    }

    /** Whether the two filters have the same bits. */
    public boolean contentEquals(MembershipQuery other) {
        return BitSets.areEqual(kernel().memory(), bitsOf(other), header.bodyBytes());
    }

    /** Estimates the distinct keys that either filter holds. */
    public long estimateUnionSize(MembershipQuery other) {
        return Math.round(
                plan.layout().keysAt(BitSets.countUnion(kernel().memory(), bitsOf(other), header.bodyBytes())));
    }

    /** Estimates the distinct keys that both filters hold. The error scales with the union, not with the result. */
    public long estimateIntersectionSize(MembershipQuery other) {
        BitSets.Overlap bits = BitSets.overlap(kernel().memory(), bitsOf(other), header.bodyBytes());
        double common = plan.layout().keysAt(bits.first())
                + plan.layout().keysAt(bits.second())
                - plan.layout().keysAt(bits.either());
        return Math.max(0, Math.round(common));
    }

    /** Streams the bit array as the characters 0 and 1, bit 0 first, with no separator. */
    public void dumpBits(Appendable out) throws IOException {
        BitSets.dump(kernel().memory(), plan.bits(), out);
    }

    /**
     * Returns once every add that had returned is on the disk, and so would survive a power cut.
     *
     * @throws IllegalStateException if the filter is in private memory, where {@link #save} is the way to keep it
     */
    public void force() throws IOException {
        if (!mapped) {
            throw new IllegalStateException("this filter is in private memory and has no file to force: use save");
        }
        try {
            file().force();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /**
     * {@inheritDoc} A mapped filter first waits for its adds in flight and forces the file. If it is the file's last
     * writer, it then seals the file.
     *
     * @throws UncheckedIOException if the file could not be forced; the filter is closed all the same
     */
    @Override
    public synchronized void close() {
        MappedFile open = file;
        file = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            super.close();
        }
    }

    private void rewrite(Consumer<Memory> change) {
        MappedFile open = mapped ? file() : null;
        int ticket = open == null ? 0 : open.beginWrite();
        try {
            change.accept(kernel().memory());
            // Plain stores must be visible before this returns, and before the seal is read again.
            VarHandle.fullFence();
        } finally {
            if (open != null) {
                open.endWrite(ticket);
            }
        }
    }

    private MappedFile file() {
        MappedFile open = file;
        if (open == null) {
            throw closed();
        }
        return open;
    }

    private Memory bitsOf(MembershipQuery other) {
        MembershipQuery unwrapped = other instanceof ReadOnlyFilter view ? view.filter : other;
        if (!(unwrapped instanceof BloomFilter filter)) {
            throw new IllegalArgumentException("set operations take a plain BloomFilter, not a "
                    + other.getClass().getSimpleName());
        }
        List<String> differences = plan.positionDifferences(filter.plan);
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException("the filters are incompatible: " + String.join(", ", differences));
        }
        return filter.kernel().memory();
    }
}
