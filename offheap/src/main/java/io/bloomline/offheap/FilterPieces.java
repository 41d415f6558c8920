package io.bloomline.offheap;

import static org.agrona.BufferUtil.ARRAY_BASE_OFFSET;

import io.bloomline.FilterSpec;
import io.bloomline.hash.Mixer;
import io.bloomline.hash.Platform;
import io.bloomline.layout.BitKernel;
import io.bloomline.layout.BitLayout;
import io.bloomline.layout.Layout;
import io.bloomline.layout.Region;
import io.bloomline.offheap.format.Header;
import io.bloomline.offheap.format.SnapshotWriter;
import io.bloomline.offheap.sharing.AtomicFile;
import io.bloomline.spec.Specs;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a plain filter in pieces, on many machines or in several passes, so that no process needs room for all of it.
 * The result is, byte for byte, the filter that one thread would build from the same keys.
 *
 * <pre>{@code
 * FilterPieces pieces = FilterPieces.of(spec, 32 << 20);     // the same arguments in every process
 *
 * // 1. Wherever the keys are: turn them into parcels, and deliver each to the owner of its piece.
 * KeyHasher hasher = spec.hasher();
 * FilterPieces.Router router = pieces.newRouter(false, (parcel, piece) -> send(parcel, piece));
 * keys.forEach(key -> router.add(hasher.hash(key)));
 * router.flush();
 *
 * // 2. At each piece's owner:
 * byte[] built = pieces.build(piece, parcelsFor(piece));
 *
 * // 3. In one place:
 * pieces.save(builtPiecesInOrder, file);
 * }</pre>
 *
 * <p>Parcels and built pieces are heap arrays to pass between processes that run the same release. They are not a
 * format to store. Any thread may use an instance, and one thread at a time a {@link Router}.
 */
public final class FilterPieces {
    /*
     * A key takes one step for each cache line that it touches. A parcel of steps holds their 8-byte hashes, and then
     * their 1-byte numbers, which are nearly all alike and so compress to nothing. A parcel of bits holds the whole
     * piece, and a built piece is such a parcel. Each ends with a label that names its filter, its piece and its form.
     * An array has one writer, so nothing here is atomic.
     */
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int STEP_BYTES = Long.BYTES + 1;
    private static final int LABEL_BYTES = Integer.BYTES;
    private static final int MAX_PIECE_BYTES = 1 << 30;
    private static final int MAX_PIECES = 1 << 20;

    /** All of a router's unfinished parcels together. Reached only by filters of gigabytes. */
    private static final int OPEN_PARCELS_BYTES = 32 << 20;

    /** Long enough to hide the cost of sending a parcel. */
    private static final int MAX_PARCEL_STEPS = 8192;

    /** Steps whose lines are fetched together: enough to overlap the misses, few enough to stay in the L1 cache. */
    private static final int PREFETCHED_STEPS = 256;

    private final FilterSpec spec;
    private final BitLayout layout;
    private final int pieceShift;
    private final int count;
    private final int firstLabel;

    private FilterPieces(FilterSpec spec, int pieceShift) {
        this.spec = spec;
        this.pieceShift = pieceShift;
        layout = Specs.layout(spec);
        long pieces = (layout.sizeInBytes() - 1 >>> pieceShift) + 1;
        if (pieces > MAX_PIECES) {
            throw new IllegalArgumentException("the filter would have " + pieces + " pieces, and the limit is "
                    + MAX_PIECES + ": make them larger");
        }
        count = (int) pieces;
        firstLabel = (int) Mixer.mix(31L * Arrays.hashCode(spec.toBytes()) + pieceShift);
    }

    /**
     * Cuts a filter into equal pieces, of which the last may be shorter.
     *
     * @param maxPieceBytes at least 64. It is rounded down to a power of two, and to at most 1 GiB.
     * @throws IllegalArgumentException if it is smaller, or would give more than 2^20 pieces
     */
    public static FilterPieces of(FilterSpec spec, long maxPieceBytes) {
        Platform.require();
        if (maxPieceBytes < Layout.LINE_BYTES) {
            throw new IllegalArgumentException("maxPieceBytes must be at least 64, but is " + maxPieceBytes);
        }
        return new FilterPieces(
                spec, Long.numberOfTrailingZeros(Long.highestOneBit(Math.min(maxPieceBytes, MAX_PIECE_BYTES))));
    }

    /** The number of pieces. They are numbered from 0. */
    public int count() {
        return count;
    }

    /**
     * Starts turning keys into parcels, at 9 bytes for each cache line that a key touches.
     *
     * @param mayHoldFilter whether the router may take as much heap as the whole filter. If so it keeps its parcels
     *     until {@link Router#flush}, and sends a piece's bits instead wherever those are smaller. If not it takes at
     *     most 32 MiB, and sends parcels as they fill.
     * @param send is given each parcel, to keep, and the number of its piece
     */
    public Router newRouter(boolean mayHoldFilter, ObjIntConsumer<byte[]> send) {
        return new Router(mayHoldFilter, send);
    }

    /**
     * Builds a piece from all the parcels that every router sent to it. Their order, and repeats, make no difference.
     *
     * @throws IllegalArgumentException if a parcel is for another piece or another filter
     */
    public byte[] build(int piece, Iterator<byte[]> parcels) {
        Bits bits = new Bits(Objects.checkIndex(piece, count));
        parcels.forEachRemaining(bits::addParcel);
        return bits.array;
    }

    /**
     * Writes the filter's file to a stream, taking one built piece at a time.
     *
     * @throws IllegalArgumentException unless the iterator gives every piece, in order
     */
    public void writeTo(Iterator<byte[]> built, OutputStream out) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(out, Header.ofPlain(spec));
        for (int piece = 0; piece < count; piece++) {
            writer.write(take(built, piece), 0, lengthOf(piece));
        }
        writer.seal();
    }

    /** As {@link #writeTo}, to a file that is replaced as {@link BloomFilter#save} replaces one. */
    public void save(Iterator<byte[]> built, Path file) throws IOException {
        AtomicFile.replace(file, Header.ofPlain(spec).fileBytes(), out -> writeTo(built, out));
    }

    /**
     * As {@link #writeTo}, into a filter in private memory.
     *
     * @throws MemoryLimitException before any piece is taken, if the machine lacks the memory
     */
    public BloomFilter toFilter(Iterator<byte[]> built) {
        BloomFilter filter = BloomFilter.allocate(spec);
        try {
            for (int piece = 0; piece < count; piece++) {
                filter.memory().write(startOf(piece), take(built, piece), lengthOf(piece));
            }
        } catch (Throwable failure) {
            filter.close();
            throw failure;
        }
        return filter;
    }

    private byte[] take(Iterator<byte[]> built, int piece) {
        byte[] bits = built.hasNext() ? built.next() : new byte[0];
        if (!isBitsOf(piece, bits)) {
            throw new IllegalArgumentException(
                    "piece " + piece + " of " + count + " is missing, out of order or from another filter");
        }
        if (piece == count - 1 && built.hasNext()) {
            throw new IllegalArgumentException("there are more pieces than the filter's " + count);
        }
        return bits;
    }

    private long startOf(int piece) {
        return (long) piece << pieceShift;
    }

    private int lengthOf(int piece) {
        return (int) Math.min(1L << pieceShift, layout.sizeInBytes() - startOf(piece));
    }

    private int bitsLabel(int piece) {
        return firstLabel + 2 * piece;
    }

    private int stepsLabel(int piece) {
        return bitsLabel(piece) + 1;
    }

    private boolean isBitsOf(int piece, byte[] parcel) {
        return parcel.length == lengthOf(piece) + LABEL_BYTES && hasLabel(parcel, bitsLabel(piece));
    }

    private static boolean hasLabel(byte[] parcel, int label) {
        return parcel.length >= LABEL_BYTES && (int) INTS.get(parcel, parcel.length - LABEL_BYTES) == label;
    }

    private static byte[] newParcel(int length, int label) {
        byte[] parcel = new byte[length + LABEL_BYTES];
        INTS.set(parcel, length, label);
        return parcel;
    }

    /** Turns the hashes of keys into parcels. */
    public final class Router {
        private final boolean mayHoldFilter;
        private final ObjIntConsumer<byte[]> send;
        private final int stepsPerKey = layout.linesPerKey();
        private final int stepsPerParcel;
        private final Outbox[] outboxes = new Outbox[count];

        private Router(boolean mayHoldFilter, ObjIntConsumer<byte[]> send) {
            this.mayHoldFilter = mayHoldFilter;
            this.send = Objects.requireNonNull(send, "send");
            stepsPerParcel = Math.min(MAX_PARCEL_STEPS, Math.min(OPEN_PARCELS_BYTES / count, lengthOf(0)) / STEP_BYTES);
            Arrays.setAll(outboxes, Outbox::new);
        }

        /** Adds a key by its hash, which must come from the spec's {@link FilterSpec#hasher()}. */
        public void add(long hash) {
            long stepHash = hash;
            for (int step = 0; step < stepsPerKey; step++, stepHash = Mixer.next(stepHash)) {
                outboxes[(int) (layout.lineOffset(step, stepHash) >>> pieceShift)].add(step, stepHash);
            }
        }

        /** Sends all that the router holds. Call it after the last key, or those that it holds are lost. */
        public void flush() {
            for (Outbox outbox : outboxes) {
                outbox.endParcel();
                outbox.sendAll();
            }
        }

        /** What the router holds for one piece. */
        private final class Outbox {
            private final int piece;
            private final byte[] open = new byte[stepsPerParcel * STEP_BYTES];
            private final int numbersAt = stepsPerParcel * Long.BYTES;
            private final List<byte[]> finished = new ArrayList<>();
            private int steps;

            /** Takes the steps instead, once they would be larger than the piece. */
            private @Nullable Bits bits;

            Outbox(int piece) {
                this.piece = piece;
            }

            void add(int step, long stepHash) {
                LONGS.set(open, steps * Long.BYTES, stepHash);
                open[numbersAt + steps] = (byte) step;
                if (++steps == stepsPerParcel) {
                    endParcel();
                    if (!mayHoldFilter) {
                        sendAll();
                    }
                }
            }

            void endParcel() {
                long heldBytes = (long) finished.size() * open.length + steps * STEP_BYTES;
                if (mayHoldFilter && bits == null && heldBytes > lengthOf(piece)) {
                    bits = new Bits(piece);
                    finished.forEach(bits::addParcel);
                    finished.clear();
                }
                if (bits != null) {
                    bits.addSteps(open, numbersAt, steps);
                } else if (steps > 0) {
                    byte[] parcel = newParcel(steps * STEP_BYTES, stepsLabel(piece));
                    System.arraycopy(open, 0, parcel, 0, steps * Long.BYTES);
                    System.arraycopy(open, numbersAt, parcel, steps * Long.BYTES, steps);
                    finished.add(parcel);
                }
                steps = 0;
            }

            void sendAll() {
                if (bits != null) {
                    finished.add(bits.array);
                    bits = null;
                }
                finished.forEach(parcel -> send.accept(parcel, piece));
                finished.clear();
            }
        }
    }

    /** A piece while its bits are being set. To its kernel it is the whole filter, of which only this part exists. */
    private final class Bits implements Region {
        private final int piece;
        private final long start;
        private final int length;
        private final byte[] array;
        private final BitKernel kernel;

        /** Keeps the compiler from dropping loads that are made only to fill the cache. */
        private int prefetched;

        Bits(int piece) {
            this.piece = piece;
            start = startOf(piece);
            length = lengthOf(piece);
            array = newParcel(length, bitsLabel(piece));
            kernel = layout.kernel(this);
        }

        void addParcel(byte[] parcel) {
            if (isBitsOf(piece, parcel)) {
                for (int at = 0; at < length; at += Long.BYTES) {
                    LONGS.set(array, at, (long) LONGS.get(array, at) | (long) LONGS.get(parcel, at));
                }
            } else if (hasLabel(parcel, stepsLabel(piece))) {
                int steps = (parcel.length - LABEL_BYTES) / STEP_BYTES;
                addSteps(parcel, steps * Long.BYTES, steps);
            } else {
                throw new IllegalArgumentException("a parcel is not for piece " + piece + " of this filter");
            }
        }

        void addSteps(byte[] parcel, int numbersAt, int steps) {
            for (int from = 0; from < steps; from += PREFETCHED_STEPS) {
                int to = Math.min(steps, from + PREFETCHED_STEPS);
                int sum = 0;
                for (int i = from; i < to; i++) {
                    long stepHash = (long) LONGS.get(parcel, i * Long.BYTES);
                    int line = indexOf(layout.lineOffset(parcel[numbersAt + i], stepHash));
                    // A heap array is not aligned, so a line of the filter can lie in two of the processor's.
                    sum += array[line] + array[line + Layout.LINE_BYTES - 1];
                }
                prefetched += sum;
                for (int i = from; i < to; i++) {
                    kernel.setStep(parcel[numbersAt + i], (long) LONGS.get(parcel, i * Long.BYTES));
                }
            }
        }

        /** The kernel writes with no bounds check, so this one keeps a damaged parcel from harming the heap. */
        private int indexOf(long offset) {
            return (int) Objects.checkIndex(offset - start, length);
        }

        @Override
        public long addressOf(long offset) {
            return ARRAY_BASE_OFFSET + indexOf(offset);
        }

        @Override
        public long base() {
            return SCATTERED;
        }

        @Override
        public long size() {
            return layout.sizeInBytes();
        }

        @Override
        public byte[] array() {
            return array;
        }
    }
}
