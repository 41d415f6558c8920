package io.bloomline.layout;

import static io.bloomline.layout.WordLayout.fromMiddle;
import static io.bloomline.layout.WordLayout.mask;

import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/** A word kernel with one slice at one native address: a lookup is one load, and an add one CAS. */
final class OneWordKernel extends WordKernel {
    private final long middle;

    OneWordKernel(WordLayout layout, Region region) {
        super(layout, region);
        middle = base + sliceBytes / 2;
    }

    @Override
    boolean test(long hash) {
        long missing = mask(hash, table) & ~UnsafeApi.getLong(middle + fromMiddle(hash, wordsPerSlice));
        Reference.reachabilityFence(this);
        return missing == 0;
    }

    @Override
    boolean set(long hash) {
        long word = middle + fromMiddle(hash, wordsPerSlice);
        boolean won = fill(word, UnsafeApi.getLong(word), mask(hash, table));
        Reference.reachabilityFence(this);
        return won;
    }

    @Override
    public long setStep(int step, long hash) {
        long missing = store(null, middle + fromMiddle(hash, wordsPerSlice), mask(hash, table));
        Reference.reachabilityFence(this);
        return missing;
    }
}
