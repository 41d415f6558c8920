package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.Layout;
import io.bloomline.sizing.LineLayout;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * The line layout over bits. The commit word is the one that lacks the most bits, the last on a tie: it is the least
 * likely to be completed by other keys in mid-call, which would leave the add with no winner. A coarse layout's own
 * false positives dwarf that chance, so it saves a quarter of an add's time and commits on the last incomplete word.
 */
public final class LineKernel extends SlicedKernel {
    /** A stage of fewer keys does not repay its loops' set-up. */
    private static final int MIN_STAGED_KEYS = 8;

    /** One line with masks of more bits is planned only for rates below about 1e-4. */
    private static final int MAX_COARSE_BITS = 5;

    final long base;
    final long patterns;
    private final int bitsPerWord;
    private final boolean coarse;

    public LineKernel(LineLayout layout, Memory memory) {
        super(layout, memory);
        patterns = Probe.patternsFor(layout);
        bitsPerWord = layout.bitsPerWord();
        base = memory.base();
        coarse = slices == 1 && layout.bitsPerWord() <= MAX_COARSE_BITS;
    }

    /** Whether the layout is coarse and lies at one address: the common case, with calls of its own. */
    public boolean isDirect() {
        return coarse && base != Memory.SCATTERED;
    }

    /** As {@link #contains}, for a direct kernel alone. */
    public boolean containsDirect(long hash) {
        long missing = missingBits(base + Probe.lineOffset(hash, linesPerSlice), hash, patterns);
        Reference.reachabilityFence(this);
        return missing == 0;
    }

    /** As {@link #add}, for a direct kernel alone. */
    public boolean addDirect(long hash) {
        boolean won = addToLine(base + Probe.lineOffset(hash, linesPerSlice), hash, patterns);
        Reference.reachabilityFence(this);
        return won;
    }

    @Override
    public boolean contains(long hash) {
        long missing = missingBits(lineAddress(0, hash), hash, patterns);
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
            missing |= missingBits(lineAddress(slice, hash), hash, patterns);
        }
        return missing;
    }

    private static long missingBits(long line, long hash, long patterns) {
        return missingBits(line, hash, Probe.firstMask(hash, patterns), Probe.secondMask(hash, patterns));
    }

    static long missingBits(long line, long hash, long firstMask, long secondMask) {
        return firstMask & ~UnsafeApi.getLong(line + Probe.firstWord(hash))
                | secondMask & ~UnsafeApi.getLong(line + Probe.secondWord(hash));
    }

    /** 1 for zero and otherwise 0, by arithmetic, so that the compiler has no branch to keep. */
    static int isZero(long value) {
        return Long.numberOfLeadingZeros(value) >>> 6;
    }

    @Override
    public boolean add(long hash) {
        boolean won = coarse ? addToLine(lineAddress(0, hash), hash, patterns) : addEmptiestLast(hash);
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
        boolean changedFirst = write(first, firstSeen, firstMissing);
        boolean changedSecond = write(second, secondSeen, secondMissing);
        // The first test adds nothing but speed: with no race it holds, and spares a branch on the key.
        return changedFirst && changedSecond || (secondMissing == 0 ? changedFirst : changedSecond);
    }

    /** Holds back the emptiest word met so far, and fills each word that loses to it or is displaced by another. */
    private boolean addEmptiestLast(long firstHash) {
        long hash = firstHash;
        long line = lineAddress(0, hash);
        if ((missingBits(line, hash, patterns) | missingInLaterSlices(hash)) == 0) {
            return false;
        }
        long held = line + Probe.firstWord(hash);
        long heldMissing = Probe.firstMask(hash, patterns) & ~UnsafeApi.getLong(held);
        for (int word = 1; word < 2 * slices; word++) {
            boolean startsLine = (word & 1) == 0;
            if (startsLine) {
                hash = Mixer.next(hash);
                line = lineAddress(word >> 1, hash);
            }
            long next = line + (startsLine ? Probe.firstWord(hash) : Probe.secondWord(hash));
            long mask = startsLine ? Probe.firstMask(hash, patterns) : Probe.secondMask(hash, patterns);
            long nextMissing = mask & ~UnsafeApi.getLong(next);
            // All ones if the next word displaces the held one. That is a coin toss, so the swap must not branch.
            long swap = (Long.bitCount(heldMissing) - Long.bitCount(nextMissing) - 1) >> 31;
            long addresses = (held ^ next) & swap;
            long bits = (heldMissing ^ nextMissing) & swap;
            held ^= addresses;
            heldMissing ^= bits;
            write(next ^ addresses, UnsafeApi.getLong(next ^ addresses), nextMissing ^ bits);
        }
        return fill(held, UnsafeApi.getLong(held), heldMissing);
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
        if (!coarse || count < MIN_STAGED_KEYS) {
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
    Fill scan(long from, long to) {
        double[] covers = chanceThatWordCoversMask();
        long setBits = 0;
        double hits = 0;
        for (long at = from; at < to; at += Layout.LINE_BYTES) {
            long line = memory.addressOf(at);
            double first = 0;
            double second = 0;
            for (int word = 0; word < 4; word++) {
                int inFirst = Long.bitCount(UnsafeApi.getLong(line + word * Long.BYTES));
                int inSecond = Long.bitCount(UnsafeApi.getLong(line + (word + 4) * Long.BYTES));
                setBits += inFirst + inSecond;
                first += covers[inFirst];
                second += covers[inSecond];
            }
            hits += first * second;
        }
        return new Fill(setBits, hits / 16);
    }

    private double[] chanceThatWordCoversMask() {
        double[] covers = new double[Long.SIZE + 1];
        covers[Long.SIZE] = 1;
        for (int set = Long.SIZE; set > bitsPerWord; set--) {
            covers[set - 1] = covers[set] * (set - bitsPerWord) / set;
        }
        return covers;
    }
}
