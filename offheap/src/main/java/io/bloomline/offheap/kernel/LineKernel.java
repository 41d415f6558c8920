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
    /** A stage of fewer keys does not repay its loops' set-up. */
    private static final int MIN_STAGED_KEYS = 8;

    private final long base;

    public LineKernel(LineLayout layout, Memory memory) {
        super(layout, memory, layout.sizeInBytes());
        base = memory.base();
    }

    /** Whether a key has one line, at a plain offset from one address: the common case, with calls of its own. */
    public boolean isDirect() {
        return slices == 1 && base != Memory.SCATTERED;
    }

    /** As {@link #contains}, for a direct kernel alone. */
    public boolean containsDirect(long hash) {
        return missingDirect(hash, Probe.firstMask(hash, patterns), Probe.secondMask(hash, patterns)) == 0;
    }

    /** {@link #containsDirect} as 1 or 0, with masks that the caller has made once for all kernels of these patterns. */
    public int countDirect(long hash, long firstMask, long secondMask) {
        return isZero(missingDirect(hash, firstMask, secondMask));
    }

    private long missingDirect(long hash, long firstMask, long secondMask) {
        long missing = missingBits(base + Probe.lineOffset(hash, linesPerSlice), hash, firstMask, secondMask);
        Reference.reachabilityFence(this);
        return missing;
    }

    /** As {@link #add}, for a direct kernel alone. */
    public boolean addDirect(long hash) {
        boolean won = addToLine(base + Probe.lineOffset(hash, linesPerSlice), hash, patterns);
        Reference.reachabilityFence(this);
        return won;
    }

    @Override
    public boolean contains(long hash) {
        long missing = missingBits(addressOfLine(lineOffset(0, hash)), hash, patterns);
        // With one slice there is no branch on the answer, which would be mispredicted on a mix of hits and misses.
        if (slices > 1 && missing == 0) {
            missing = missingInLaterSlices(hash);
        }
        Reference.reachabilityFence(this);
        return missing == 0;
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
        return missingBits(line, hash, Probe.firstMask(hash, patterns), Probe.secondMask(hash, patterns));
    }

    private static long missingBits(long line, long hash, long firstMask, long secondMask) {
        return firstMask & ~UnsafeApi.getLong(line + Probe.firstWord(hash))
                | secondMask & ~UnsafeApi.getLong(line + Probe.secondWord(hash));
    }

    /** 1 for zero and otherwise 0, by arithmetic, so that the compiler has no branch to keep. */
    static int isZero(long value) {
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
        if ((firstMissing | secondMissing) == 0) {
            return false;
        }
        // All ones if the first word is the commit word. The choice is a coin toss, so the swap must not branch.
        long swap = (Long.bitCount(secondMissing) - Long.bitCount(firstMissing)) >> 31;
        long address = (first ^ second) & swap;
        long seen = (firstSeen ^ secondSeen) & swap;
        long missing = (firstMissing ^ secondMissing) & swap;
        write(first ^ address, firstSeen ^ seen, firstMissing ^ missing);
        return write(second ^ address, secondSeen ^ seen, secondMissing ^ missing);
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
            write(first, UnsafeApi.getLong(first), firstMask & ~firstCommits);
            write(second, UnsafeApi.getLong(second), secondMask & ~secondCommits);
        }
        return fill(commitAddress, UnsafeApi.getLong(commitAddress), commitMask);
    }

    @Override
    public int containsAll(long[] hashes, int from, int count, boolean[] found, int at) {
        if (count < MIN_STAGED_KEYS) {
            return containsEach(hashes, from, count, found, at);
        }
        Stage stage = Stage.ofThread();
        return Stage.report(missingAll(hashes, from, count, stage), count, found, at);
    }

    /** Returns, from index 0, a word for each key that is zero if the key is present. It lasts until the next call. */
    public long[] missingAll(long[] hashes, int from, int count, Stage stage) {
        long[] missing = probe(0, hashes, from, count, stage.lines);
        if (slices > 1) {
            confirm(missing, hashes, from, count, stage);
        }
        return missing;
    }

    /** Takes the keys that passed the first slice through the others, so that a miss still costs one line. */
    private void confirm(long[] missing, long[] hashes, int from, int count, Stage stage) {
        long[] later = stage.laterHashes;
        int[] places = stage.laterPlaces;
        int left = 0;
        for (int i = 0; i < count; i++) {
            later[left] = Mixer.next(hashes[from + i]);
            places[left] = i;
            left += isZero(missing[i]);
        }
        for (int slice = 1; slice < slices; slice++) {
            int entered = left;
            long[] missingHere = probe(slice, later, 0, entered, stage.laterLines);
            left = 0;
            for (int i = 0; i < entered; i++) {
                missing[places[i]] = missingHere[i];
                later[left] = Mixer.next(later[i]);
                places[left] = places[i];
                left += isZero(missingHere[i]);
            }
        }
    }

    /** Fills {@code words} with each key's line address, and then with the bits that the line lacks. */
    private long[] probe(int slice, long[] hashes, int from, int count, long[] words) {
        fetch(slice, hashes, from, count, words);
        long table = patterns;
        for (int i = 0; i < count; i++) {
            words[i] = missingBits(words[i], hashes[from + i], table);
        }
        Reference.reachabilityFence(this);
        return words;
    }

    @Override
    public int addAll(long[] hashes, int from, int count, boolean[] isNew, int at) {
        if (slices > 1 || count < MIN_STAGED_KEYS) {
            return super.addAll(hashes, from, count, isNew, at);
        }
        long[] lines = fetch(0, hashes, from, count, Stage.ofThread().lines);
        long table = patterns;
        int trues = 0;
        for (int i = 0; i < count; i++) {
            boolean won = addToLine(lines[i], hashes[from + i], table);
            isNew[at + i] = won;
            trues += won ? 1 : 0;
        }
        Reference.reachabilityFence(this);
        return trues;
    }

    @Override
    void fetchAll(long[] hashes, int from, int count) {
        Stage stage = Stage.ofThread();
        fetch(0, hashes, from, count, stage.lines);
        for (int slice = 1; slice < slices; slice++) {
            long[] later = stage.laterHashes;
            for (int i = 0; i < count; i++) {
                later[i] = Mixer.next(slice == 1 ? hashes[from + i] : later[i]);
            }
            fetch(slice, later, 0, count, stage.lines);
        }
    }

    /** Returns the addresses of the hashes' lines in one slice, and brings those lines into the cache. */
    private long[] fetch(int slice, long[] hashes, int from, int count, long[] lines) {
        VectorTrial.chosen().locate(hashes, from, count, linesPerSlice, base + slice * sliceBytes, lines);
        if (base == Memory.SCATTERED) {
            for (int i = 0; i < count; i++) {
                lines[i] = memory.addressOf(lines[i]);
            }
        }
        if (outgrowsCache) {
            // Nothing but loads, so that the processor has as many misses in flight as it can.
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += UnsafeApi.getLong(lines[i]);
            }
            keep(sum);
        }
        Reference.reachabilityFence(this);
        return lines;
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
