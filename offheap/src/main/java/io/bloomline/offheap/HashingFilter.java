package io.bloomline.offheap;

import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.file.AtomicFile;
import io.bloomline.offheap.kernel.Kernel;
import io.bloomline.offheap.kernel.Stage;
import io.bloomline.sizing.Plan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Brings every form of add down to hashes, and cuts batches into stages. */
abstract class HashingFilter extends HashingQuery implements MembershipFilter {
    HashingFilter(Plan plan, boolean openedUnsealed) {
        super(plan, openedUnsealed);
    }

    abstract boolean addHash(long hash);

    /** Adds at most one stage in order, with its results into {@code isNew} from index {@code at}. */
    abstract int addHashes(long[] hashes, int from, int count, boolean[] isNew, int at);

    @Override
    public boolean add(long key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public boolean add(CharSequence key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public boolean add(byte[] key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public boolean add(byte[] key, int offset, int length) {
        return addHash(hasher.hash(key, offset, length));
    }

    @Override
    public boolean add(ByteBuffer key) {
        return addHash(hasher.hash(key));
    }

    @Override
    public boolean add(DirectBuffer key, int offset, int length) {
        return addHash(hasher.hash(key, offset, length));
    }

    @Override
    public boolean add(long high, long low) {
        return addHash(hasher.hash(high, low));
    }

    @Override
    public int addAll(long[] keys, int offset, int length, boolean @Nullable [] isNew) {
        checkLongBatch(keys, offset, length);
        Stage stage = Stage.ofThread();
        boolean[] results = resultsFor(isNew, length);
        int trues = 0;
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(Kernel.STAGE_KEYS, length - done);
            long[] hashes = stage.hash(hasher, keys, offset + done, count);
            trues += addHashes(hashes, 0, count, results, isNew == null ? 0 : done);
        }
        return trues;
    }

    @Override
    public int addAll(KeyBatch keys, boolean @Nullable [] isNew) {
        long[] hashes = checkedHashesOf(keys);
        int length = keys.size();
        boolean[] results = resultsFor(isNew, length);
        int trues = 0;
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(Kernel.STAGE_KEYS, length - done);
            trues += addHashes(hashes, done, count, results, isNew == null ? 0 : done);
        }
        return trues;
    }

    private static boolean[] resultsFor(boolean @Nullable [] isNew, int length) {
        if (isNew == null) {
            return Stage.ofThread().answers();
        }
        checkResults("isNew", isNew, length);
        return isNew;
    }

    @Override
    public void save(Path file) throws IOException {
        requireOpen();
        AtomicFile.replace(file, this::writeTo);
    }
}
