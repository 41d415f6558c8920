package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.LineLayout;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * The line layout over bits. The commit word is the one that lacks the most bits, the last on a tie: it is the least
 * likely to be completed by other keys in mid-call, which would leave the add with no winner.
 */
public final class LineKernel extends SlicedKernel {
    public LineKernel(LineLayout layout, Memory memory) {
        super(layout, memory, layout.sizeInBytes());
    }

    @Override
    public boolean contains(long hash) {
        long missing = missingBits(addressOfLine(lineOffset(0, hash)), hash, patterns);
        // With one slice there is no branch on the answer, which would be mispredicted on a mix of hits and misses.
        if (slices > 1 && missing == 0) {
            missing = missingInLaterSlices(hash);
        }
        Reference.reachabilityFence(this);
        return isZero(missing) != 0;
    }

    private long missingInLaterSlices(long firstHash) {
        long hash = firstHash;
        long missing = 0;
        for (int slice = 1; slice < slices; slice++) {
            hash = Mixer.next(hash);
            missing |= missingBits(addressOfLine(lineOffset(slice, hash)), hash, patterns);
        }
        return missing;
    }

    private static long missingBits(long line, long hash, long patterns) {
        return Probe.firstMask(hash, patterns) & ~UnsafeApi.getLong(line + Probe.firstWord(hash))
                | Probe.secondMask(hash, patterns) & ~UnsafeApi.getLong(line + Probe.secondWord(hash));
    }

    /** 1 for zero and otherwise 0, by arithmetic, so that the compiler has no branch to keep. */
    private static int isZero(long value) {
        return Long.numberOfLeadingZeros(value) >>> 6;
    }

    @Override
    public boolean add(long hash) {
        boolean won = slices == 1 ? addToLine(addressOfLine(lineOffset(0, hash)), hash, patterns) : addToSlices(hash);
        Reference.reachabilityFence(this);
        return won;
    }

    private static boolean addToLine(long line, long hash, long patterns) {
        long first = line + Probe.firstWord(hash);
        long second = line + Probe.secondWord(hash);
        long firstSeen = UnsafeApi.getLong(first);
        long secondSeen = UnsafeApi.getLong(second);
        long firstMissing = Probe.firstMask(hash, patterns) & ~firstSeen;
        long secondMissing = Probe.secondMask(hash, patterns) & ~secondSeen;
        // All ones if the first word is the commit word. The choice is a coin toss, so the swap must not branch.
        long swap = (Long.bitCount(secondMissing) - Long.bitCount(firstMissing)) >> 31;
        long address = (first ^ second) & swap;
        long seen = (firstSeen ^ secondSeen) & swap;
        long missing = (firstMissing ^ secondMissing) & swap;
        fill(first ^ address, firstSeen ^ seen, firstMissing ^ missing);
        return fill(second ^ address, secondSeen ^ seen, secondMissing ^ missing);
    }

    private boolean addToSlices(long firstHash) {
        // Ranks a word by its missing bits, then by its place: the greatest rank is the commit word's.
        int commitRank = 0;
        long hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            long line = addressOfLine(lineOffset(slice, hash));
            long firstMissing = Probe.firstMask(hash, patterns) & ~UnsafeApi.getLong(line + Probe.firstWord(hash));
            long secondMissing = Probe.secondMask(hash, patterns) & ~UnsafeApi.getLong(line + Probe.secondWord(hash));
            commitRank = Math.max(commitRank, Long.bitCount(firstMissing) << 8 | 2 * slice);
            commitRank = Math.max(commitRank, Long.bitCount(secondMissing) << 8 | 2 * slice + 1);
        }
        if (commitRank >>> 8 == 0) {
            return false;
        }
        int commitWord = commitRank & 0xFF;
        long commitAddress = 0;
        long commitMask = 0;
        hash = firstHash;
        for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
            long line = addressOfLine(lineOffset(slice, hash));
            long first = line + Probe.firstWord(hash);
            long second = line + Probe.secondWord(hash);
            long firstMask = Probe.firstMask(hash, patterns);
            long secondMask = Probe.secondMask(hash, patterns);
            long firstCommits = -isZero(commitWord ^ 2 * slice);
            long secondCommits = -isZero(commitWord ^ 2 * slice + 1);
            commitAddress |= first & firstCommits | second & secondCommits;
            commitMask |= firstMask & firstCommits | secondMask & secondCommits;
            fill(first, UnsafeApi.getLong(first), firstMask & ~firstCommits);
            fill(second, UnsafeApi.getLong(second), secondMask & ~secondCommits);
        }
        return fill(commitAddress, UnsafeApi.getLong(commitAddress), commitMask);
    }

    @Override
    public int containsAll(long[] hashes, int from, int count, boolean[] found, int at) {
        if (slices > 1) {
            return super.containsAll(hashes, from, count, found, at);
        }
        touch(hashes, from, count);
        int trues = 0;
        for (int i = 0; i < count; i++) {
            long hash = hashes[from + i];
            int present = isZero(missingBits(addressOfLine(lineOffset(0, hash)), hash, patterns));
            found[at + i] = present != 0;
            trues += present;
        }
        Reference.reachabilityFence(this);
        return trues;
    }

    @Override
    long load(long[] hashes, int from, int count) {
        long sum = 0;
        if (slices == 1) {
            for (int i = 0; i < count; i++) {
                sum += UnsafeApi.getLong(addressOfLine(lineOffset(0, hashes[from + i])));
            }
        } else {
            for (int i = 0; i < count; i++) {
                long hash = hashes[from + i];
                for (int slice = 0; slice < slices; slice++, hash = Mixer.next(hash)) {
                    sum += UnsafeApi.getLong(addressOfLine(lineOffset(slice, hash)));
                }
            }
        }
        Reference.reachabilityFence(this);
        return sum;
    }

    @Override
    long addressOfLine(long offset) {
        return memory.addressOf(offset);
    }

    @Override
    int occupancy(long line, int word) {
        return Long.bitCount(UnsafeApi.getLong(line + word * Long.BYTES));
    }
}
