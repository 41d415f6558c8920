package io.bloomline.layout;

import java.lang.ref.Reference;

/** A line kernel with one slice at one native address, whose single calls therefore need no branch on its shape. */
final class OneLineKernel extends LineKernel {
    OneLineKernel(LineLayout layout, Region region) {
        super(layout, region);
    }

    static boolean suits(LineLayout layout, Region region) {
        return commitsOnLastWord(layout) && region.isOneNativeRun();
    }

    @Override
    boolean test(long hash) {
        long missing = missingBits(null, base + lineInSlice(hash, linesPerSlice), hash, table);
        Reference.reachabilityFence(this);
        return missing == 0;
    }

    @Override
    boolean set(long hash) {
        boolean won = addToLine(base + lineInSlice(hash, linesPerSlice), hash, table);
        Reference.reachabilityFence(this);
        return won;
    }

    @Override
    public long setStep(int step, long hash) {
        long missing = storeInLine(null, base + lineInSlice(hash, linesPerSlice), hash, table);
        Reference.reachabilityFence(this);
        return missing;
    }
}
