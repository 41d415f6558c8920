package io.bloomline;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls that pass through it to another filter. Filters keep no counters of their own, so only callers of
 * this wrapper pay for them. A batch counts as one call for each key, and a call that throws is not counted.
 */
@SuppressWarnings("exports") // Callers need not have JSpecify.
public final class MeteredFilter extends MeteredQuery implements MembershipFilter {
    private final MembershipFilter filter;
    private final LongAdder adds = new LongAdder();
    private final LongAdder newKeys = new LongAdder();

    private MeteredFilter(MembershipFilter filter) {
        super(filter);
        this.filter = filter;
    }

    /** Wraps a filter, with every count at zero. Closing the wrapper closes the filter. */
    public static MeteredFilter wrap(MembershipFilter filter) {
        return new MeteredFilter(filter);
    }

    /** Wraps a filter for lookups alone, such as a read-only or hot-swapped one. Closing the wrapper closes the filter. */
    public static MeteredQuery wrap(MembershipQuery filter) {
        return new MeteredQuery(filter);
    }

    @Override
    public MembershipFilter unwrap() {
        return filter;
    }

    /** The keys offered to an add, repeats included. */
    public long adds() {
        return adds.sum();
    }

    /** The adds that returned true. */
    public long newKeys() {
        return newKeys.sum();
    }

    @Override
    public boolean add(long key) {
        return countAdd(filter.add(key));
    }

    @Override
    public boolean add(CharSequence key) {
        return countAdd(filter.add(key));
    }

    @Override
    public boolean add(byte[] key) {
        return countAdd(filter.add(key));
    }

    @Override
    public boolean add(byte[] key, int offset, int length) {
        return countAdd(filter.add(key, offset, length));
    }

    @Override
    public boolean add(ByteBuffer key) {
        return countAdd(filter.add(key));
    }

    @Override
    public boolean add(DirectBuffer key, int offset, int length) {
        return countAdd(filter.add(key, offset, length));
    }

    @Override
    public boolean add(long high, long low) {
        return countAdd(filter.add(high, low));
    }

    @Override
    public boolean add(Key key) {
        return countAdd(filter.add(key));
    }

    @Override
    public int addAll(long[] keys, int offset, int length, boolean @Nullable [] isNew) {
        return countAdds(length, filter.addAll(keys, offset, length, isNew));
    }

    @Override
    public int addAll(KeyBatch keys, boolean @Nullable [] isNew) {
        return countAdds(keys.size(), filter.addAll(keys, isNew));
    }

    /** {@inheritDoc} The counts go on from where they were. */
    @Override
    public void clear() {
        filter.clear();
    }

    @Override
    public long savedSizeInBytes() {
        return filter.savedSizeInBytes();
    }

    @Override
    public void save(Path file) throws IOException {
        filter.save(file);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        filter.writeTo(out);
    }

    private boolean countAdd(boolean isNew) {
        countAdds(1, isNew ? 1 : 0);
        return isNew;
    }

    private int countAdds(int keys, int trues) {
        adds.add(keys);
        newKeys.add(trues);
        return trues;
    }
}
