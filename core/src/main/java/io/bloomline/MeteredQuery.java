package io.bloomline;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.agrona.DirectBuffer;

/**
 * Counts the lookups that pass through it to another filter. This is the reading side of {@link MeteredFilter}, and what
 * {@link MeteredFilter#wrap(MembershipQuery)} gives for a filter that takes no adds.
 */
public sealed class MeteredQuery implements MembershipQuery permits MeteredFilter {
    private final MembershipQuery filter;
    private final LongAdder lookups = new LongAdder();
    private final LongAdder hits = new LongAdder();

    MeteredQuery(MembershipQuery filter) {
        this.filter = Objects.requireNonNull(filter, "filter");
    }

    /** The wrapped filter, for what only its own class can do. Calls made on it are not counted. */
    public MembershipQuery unwrap() {
        return filter;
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
    public boolean mightContain(Key key) {
        return countLookup(filter.mightContain(key));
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
    public Key newKey() {
        return filter.newKey();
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
    public void close() {
        filter.close();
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
