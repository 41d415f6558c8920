package io.bloomline.offheap;

import io.bloomline.FilterSpec;
import io.bloomline.FilterStats;
import io.bloomline.batch.Stage;
import io.bloomline.layout.Census;
import io.bloomline.layout.Kernel;
import io.bloomline.layout.Region;
import io.bloomline.offheap.format.EmbeddedReader;
import io.bloomline.offheap.memory.BufferRegion;
import io.bloomline.spec.Specs;
import io.bloomline.support.Closed;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** A read-only plain filter over bits that someone else owns. Closing it frees nothing. */
final class WrappedFilter extends HashingQuery {
    /** Null once closed. */
    private volatile @Nullable Kernel kernel;

    /** The direct buffer that holds the bits, if one does. Its arena can be closed, and a raw read would then crash. */
    private final @Nullable ByteBuffer directBuffer;

    WrappedFilter(FilterSpec spec, Region bits, boolean unsealed) {
        super(spec, unsealed);
        kernel = Specs.layout(spec).kernel(bits);
        directBuffer = bits instanceof BufferRegion region ? region.directBuffer() : null;
    }

    static WrappedFilter of(DirectBuffer buffer, int offset, boolean verify) throws IOException {
        return FilterIo.reading("the buffer at offset " + offset, () -> {
            EmbeddedReader saved = new EmbeddedReader(buffer, offset);
            if (verify) {
                saved.verify();
            }
            return new WrappedFilter(saved.spec(), saved.bits(), saved.unsealed());
        });
    }

    @Override
    boolean containsHash(long hash) {
        boolean present = kernel().contains(hash);
        requireStillOpen();
        return present;
    }

    @Override
    int containsHashes(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        int trues = kernel().containsAll(hashes, from, count, found, at, stage);
        requireStillOpen();
        return trues;
    }

    @Override
    FilterStats stats(long maxLines) {
        Census census = kernel().census(maxLines);
        requireStillOpen();
        return Specs.arrayStats(spec, census, spec.sizeInBytes());
    }

    private Kernel kernel() {
        Kernel open = kernel;
        if (open == null) {
            throw Closed.exception();
        }
        BufferRegion.requireAlive(directBuffer);
        return open;
    }

    /** The owner may reuse the bits once this is closed. The fence keeps the loads from drifting past the check. */
    private void requireStillOpen() {
        VarHandle.acquireFence();
        requireOpen();
    }

    @Override
    boolean isClosed() {
        return kernel == null;
    }

    @Override
    public void close() {
        kernel = null;
    }
}
