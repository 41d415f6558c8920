package io.bloomline.offheap;

import io.bloomline.FilterStats;
import io.bloomline.offheap.file.Header;
import io.bloomline.offheap.file.SnapshotWriter;
import io.bloomline.offheap.kernel.Census;
import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.kernel.LineKernel;
import io.bloomline.sizing.Plan;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A filter over one fixed array. */
abstract class ArrayFilter extends HashingFilter {
    final Header header;

    /**
     * Null once closed. A call that read it earlier keeps the memory alive by holding it. The volatile read also keeps
     * the kernel's plain loads from being hoisted out of a caller's loop, where they would never see another's add.
     */
    private volatile @Nullable Kernel kernel;

    /** The same kernel where it is direct, so that the common case needs no virtual call and no test of its shape. */
    private volatile @Nullable LineKernel direct;

    ArrayFilter(Header header, Kernel kernel, boolean openedUnsealed) {
        super(header.spec(), openedUnsealed);
        this.header = header;
        this.kernel = kernel;
        this.direct = kernel instanceof LineKernel lines && lines.isDirect() ? lines : null;
    }

    final Kernel kernel() {
        Kernel open = kernel;
        if (open == null) {
            throw closed();
        }
        return open;
    }

    @Override
    final boolean containsHash(long hash) {
        LineKernel lines = direct;
        return lines != null ? lines.containsDirect(hash) : kernel().contains(hash);
    }

    @Override
    final int containsHashes(long[] hashes, int from, int count, boolean[] found, int at) {
        return kernel().containsAll(hashes, from, count, found, at);
    }

    @Override
    boolean addHash(long hash) {
        LineKernel lines = direct;
        return lines != null ? lines.addDirect(hash) : kernel().add(hash);
    }

    @Override
    int addHashes(long[] hashes, int from, int count, boolean[] isNew, int at) {
        return kernel().addAll(hashes, from, count, isNew, at);
    }

    @Override
    final FilterStats stats(long maxLines) {
        return statsOf(plan, kernel().census(maxLines), header.bodyBytes());
    }

    static FilterStats statsOf(Plan plan, Census census, long sizeInBytes) {
        // A full array caps the estimate, which in a tiny filter can stay near the capacity.
        boolean saturated = census.setBits() >= census.totalBits() && plan.falsePositiveRate() < 0.9;
        return census.toStats(plan.hash(), saturated || census.exceeds(plan.expectedKeys()), sizeInBytes);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        SnapshotWriter.writeArray(out, header, kernel().memory());
    }

    @Override
    final boolean isClosed() {
        return kernel == null;
    }

    @Override
    public synchronized void close() {
        Kernel open = kernel;
        kernel = null;
        direct = null;
        if (open != null) {
            open.memory().abandon();
        }
    }
}
