package io.bloomline.layout;

import io.bloomline.batch.Stage;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/*
 * A lookup reads the first slice of every kernel with no branch on what it finds, so that the cache misses overlap. The
 * fewer instructions that takes, the more of the next lookup's misses overlap them too. So the groups copy the kernels'
 * fields into linked lists, since the compiler sets up a loop over an array at great length. And they combine answers
 * by counting leading zeros, of which only a zero has 64, since a boolean would compile to a branch on the key.
 */

/** Kernels that are asked as one: a key is present if any of them has it. */
public sealed class KernelGroup {
    /** Naming these loads them with the first group. Otherwise a filter's first call would, to test for them. */
    @SuppressWarnings("unused")
    private static final List<Class<?>> TESTED_FOR = List.of(AlikeWords.class, Words.class, Lines.class);

    private final MaskKernel[] kernels;

    /** Whether the first slices give the whole answer. */
    private final boolean singleSlices;

    private KernelGroup(List<MaskKernel> members) {
        kernels = members.toArray(MaskKernel[]::new);
        singleSlices = members.stream().allMatch(kernel -> kernel.slices == 1);
    }

    /** The members must be in native memory. */
    public static KernelGroup of(List<MaskKernel> members) {
        if (members.size() < 2 || !members.stream().allMatch(kernel -> kernel.region.isOneNativeRun())) {
            return new KernelGroup(members);
        }
        if (members.stream().allMatch(LineKernel.class::isInstance)) {
            return new Lines(members);
        }
        if (!members.stream().allMatch(WordKernel.class::isInstance)) {
            return new KernelGroup(members);
        }
        Geometry first = members.get(0).layout().geometry();
        boolean alike = members.stream().allMatch(kernel -> isOf(kernel, first));
        return alike && members.size() <= AlikeWords.MAX_MEMBERS ? new AlikeWords(members) : new Words(members);
    }

    private static boolean isOf(MaskKernel kernel, Geometry geometry) {
        Geometry own = kernel.layout().geometry();
        return own.length() == geometry.length() && own.bitsPerWord() == geometry.bitsPerWord();
    }

    /** The subclasses are named here for the reason that {@link Kernel#contains} names kernels. */
    public final boolean contains(long hash) {
        int leadingZeros;
        if (this instanceof AlikeWords words) {
            leadingZeros = words.probeFirstSlices(hash);
        } else if (this instanceof Lines lines) {
            leadingZeros = lines.probeFirstSlices(hash);
        } else if (this instanceof Words words) {
            leadingZeros = words.probeFirstSlices(hash);
        } else {
            return kernels.length == 1 ? kernels[0].contains(hash) : askEach(hash);
        }
        Reference.reachabilityFence(this);
        return singleSlices ? leadingZeros >= Long.SIZE : leadingZeros >= Long.SIZE && askEach(hash);
    }

    private boolean askEach(long hash) {
        for (MaskKernel kernel : kernels) {
            if (kernel.contains(hash)) {
                return true;
            }
        }
        return false;
    }

    /** Answers one stage into {@code found}, from index {@code at}, and counts the trues. */
    public final int containsAll(long[] hashes, int from, int count, boolean[] found, int at, Stage stage) {
        long[] missing = stage.merged;
        Arrays.fill(missing, 0, count, -1);
        for (MaskKernel kernel : kernels) {
            long[] here = kernel.missingAll(hashes, from, count, stage);
            for (int i = 0; i < count; i++) {
                missing[i] &= (here[i] | -here[i]) >> 63;
            }
        }
        return Stage.math().report(missing, count, found, at);
    }

    /** Brings the lines of the hashes' first slices into the cache. */
    public final void prefetch(long[] hashes, int from, int count, Stage stage) {
        for (MaskKernel kernel : kernels) {
            if (kernel.outgrowsCache) {
                kernel.fetch(0, hashes, from, count, stage.addresses);
            }
        }
    }

    /** Word kernels of one geometry, as in a window. A key has the same offset and mask in all of them. */
    private static final class AlikeWords extends KernelGroup {
        static final int MAX_MEMBERS = 5;

        private final long words;
        private final long table;

        // The members' addresses. In a smaller group some are repeats, which cost no cache miss.
        private final long first;
        private final long second;
        private final long third;
        private final long fourth;
        private final long fifth;

        AlikeWords(List<MaskKernel> members) {
            super(members);
            words = members.get(0).sliceBytes / Long.BYTES;
            table = members.get(0).table;
            first = baseOf(members, 0);
            second = baseOf(members, 1);
            third = baseOf(members, 2);
            fourth = baseOf(members, 3);
            fifth = baseOf(members, 4);
        }

        private static long baseOf(List<MaskKernel> members, int index) {
            return members.get(index % members.size()).base;
        }

        int probeFirstSlices(long hash) {
            long offset = WordLayout.wordInSlice(hash, words);
            long mask = WordLayout.mask(hash, table);
            return probeWord(first + offset, mask)
                    | probeWord(second + offset, mask)
                    | probeWord(third + offset, mask)
                    | probeWord(fourth + offset, mask)
                    | probeWord(fifth + offset, mask);
        }
    }

    /** Word kernels of any sizes, as in a growing filter. */
    private static final class Words extends KernelGroup {
        private final Link links;

        Words(List<MaskKernel> members) {
            super(members);
            links = new Link(members);
        }

        int probeFirstSlices(long hash) {
            int leadingZeros = 0;
            Link each = links;
            do {
                long word = each.base + WordLayout.wordInSlice(hash, each.words);
                leadingZeros |= probeWord(word, WordLayout.mask(hash, each.table));
                each = each.next;
            } while (each != null);
            return leadingZeros;
        }
    }

    /** Line kernels of any sizes. */
    private static final class Lines extends KernelGroup {
        private final Link links;

        Lines(List<MaskKernel> members) {
            super(members);
            links = new Link(members);
        }

        int probeFirstSlices(long hash) {
            Link each = links;
            long table = each.table;
            long firstMask = LineLayout.firstMask(hash, table);
            long secondMask = LineLayout.secondMask(hash, table);
            int leadingZeros = 0;
            do {
                if (each.table != table) {
                    table = each.table;
                    firstMask = LineLayout.firstMask(hash, table);
                    secondMask = LineLayout.secondMask(hash, table);
                }
                long line = each.base + LineKernel.lineInSlice(hash, each.lines);
                leadingZeros |=
                        Long.numberOfLeadingZeros(LineKernel.missingBits(null, line, hash, firstMask, secondMask));
                each = each.next;
            } while (each != null);
            return leadingZeros;
        }
    }

    private static int probeWord(long address, long mask) {
        return Long.numberOfLeadingZeros(mask & ~UnsafeApi.getLong(address));
    }

    /** Where one member's first slice lies, and the members after it. */
    private static final class Link {
        final long base;
        final long lines;
        final long words;
        final long table;
        final @Nullable Link next;

        Link(List<MaskKernel> members) {
            MaskKernel kernel = members.get(0);
            base = kernel.base;
            lines = kernel.sliceBytes / Layout.LINE_BYTES;
            words = kernel.sliceBytes / Long.BYTES;
            table = kernel.table;
            next = members.size() == 1 ? null : new Link(members.subList(1, members.size()));
        }
    }
}
