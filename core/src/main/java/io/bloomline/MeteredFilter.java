package io.bloomline;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls that pass through it to another filter. Filters keep no counters of their own, so only callers of
 * this wrapper pay for them. A batch counts as one call for each key, and a call that throws is not counted.
 */
@SuppressWarnings("exports") // Callers need not have JSpecify.
public final class MeteredFilter implements MembershipFilter {
    private final MembershipFilter filter;
    private final LongAdder adds = new LongAdder();
    private final LongAdder newKeys = new LongAdder();
    private final LongAdder lookups = new LongAdder();
    private final LongAdder hits = new LongAdder();

    private MeteredFilter(MembershipFilter filter) {
        this.filter = filter;
    }

    /** Wraps a filter, with every count at zero. Closing the wrapper closes the filter. */
    public static MeteredFilter wrap(MembershipFilter filter) {
        return new MeteredFilter(Objects.requireNonNull(filter, "filter"));
    }

    /** The wrapped filter, for what only its own class can do. Calls made on it are not counted. */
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

    /** The keys looked up. */
    public long lookups() {
        return lookups.sum();
    }

    /** The lookups that returned true. */
    public long hits() {
        return hits.sum();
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
    public int addAll(long[] keys, int offset, int length, boolean @Nullable [] isNew) {
        return countAdds(length, filter.addAll(keys, offset, length, isNew));
    }

    @Override
    public int addAll(KeyBatch keys, boolean @Nullable [] isNew) {
        return countAdds(keys.size(), filter.addAll(keys, isNew));
    }

    @Override
    public boolean mightContain(long key) {
        return countLookup(filter.mightContain(key));
    }

    @Override
    public boolean mightContain(CharSequence key) {
        return countLookup(filter.mightContain(key));
    }

    @Override
    public boolean mightContain(byte[] key) {
        return countLookup(filter.mightContain(key));
    }

    @Override
    public boolean mightContain(byte[] key, int offset, int length) {
        return countLookup(filter.mightContain(key, offset, length));
    }

    @Override
    public boolean mightContain(ByteBuffer key) {
        return countLookup(filter.mightContain(key));
    }

    @Override
    public boolean mightContain(DirectBuffer key, int offset, int length) {
        return countLookup(filter.mightContain(key, offset, length));
    }

    @Override
    public boolean mightContain(long high, long low) {
        return countLookup(filter.mightContain(high, low));
    }

    @Override
    public int mightContainAll(long[] keys, int offset, int length, boolean[] found) {
        return countLookups(length, filter.mightContainAll(keys, offset, length, found));
    }

    @Override
    public int mightContainAll(KeyBatch keys, boolean[] found) {
        return countLookups(keys.size(), filter.mightContainAll(keys, found));
    }

    @Override
    public KeyBatch newBatch(int capacity) {
        return filter.newBatch(capacity);
    }

    @Override
    public FilterSpec spec() {
        return filter.spec();
    }

    @Override
    public FilterStats stats() {
        return filter.stats();
    }

    @Override
    public FilterStats sampledStats() {
        return filter.sampledStats();
    }

    @Override
    public boolean openedUnsealed() {
        return filter.openedUnsealed();
    }

    @Override
    public void save(Path file) throws IOException {
        filter.save(file);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        filter.writeTo(out);
    }

    @Override
    public void close() {
        filter.close();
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

    private boolean countLookup(boolean found) {
        countLookups(1, found ? 1 : 0);
        return found;
    }

    private int countLookups(int keys, int trues) {
        lookups.add(keys);
        hits.add(trues);
        return trues;
    }
}
