package io.bloomline.offheap.kernel;

import io.bloomline.hash.Mixer;
import io.bloomline.offheap.memory.Memory;
import io.bloomline.sizing.ClassicLayout;
import io.bloomline.sizing.Layout;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * The textbook layout. Two indexes of a key can share a word or even a bit, so the unit of commitment is a bit: the
 * key's last clear one, which the add leaves alone wherever else it turns up.
 */
final class ClassicKernel extends Kernel {
    private static final long NONE = -1;

    private final long bits;
    private final int hashes;

    ClassicKernel(ClassicLayout layout, Memory memory) {
        super(layout, memory);
        bits = layout.bits();
        hashes = layout.hashes();
    }

    @Override
    public boolean contains(long firstHash) {
        boolean present = true;
        long hash = firstHash;
        for (int i = 0; present && i < hashes; i++, hash = Mixer.next(hash)) {
            present = isSet(indexOf(hash));
        }
        Reference.reachabilityFence(this);
        return present;
    }

    @Override
    public boolean add(long firstHash) {
        long commit = NONE;
        long hash = firstHash;
        for (int i = 0; i < hashes; i++, hash = Mixer.next(hash)) {
            long index = indexOf(hash);
            commit = isSet(index) ? commit : index;
        }
        hash = firstHash;
        for (int i = 0; commit != NONE && i < hashes; i++, hash = Mixer.next(hash)) {
            long index = indexOf(hash);
            if (index != commit) {
                set(index);
            }
        }
        boolean won = commit != NONE && set(commit);
        Reference.reachabilityFence(this);
        return won;
    }

    private long indexOf(long hash) {
        return Long.remainderUnsigned(hash, bits);
    }

    private long wordOf(long index) {
        return memory.addressOf(index / Long.SIZE * Long.BYTES);
    }

    private boolean isSet(long index) {
        return (UnsafeApi.getLong(wordOf(index)) >>> index & 1) != 0;
    }

    private boolean set(long index) {
        long word = wordOf(index);
        return fill(word, UnsafeApi.getLong(word), 1L << index);
    }

    @Override
    void fetchAll(long[] firstHashes, int from, int count) {
        long sum = 0;
        for (int key = 0; key < count; key++) {
            long hash = firstHashes[from + key];
            for (int i = 0; i < hashes; i++, hash = Mixer.next(hash)) {
                sum += UnsafeApi.getLong(wordOf(indexOf(hash)));
            }
        }
        keep(sum);
        Reference.reachabilityFence(this);
    }

    @Override
    public Census census(long maxLines) {
        long bytes = Math.min(layout().sizeInBytes() / Layout.LINE_BYTES, maxLines) * Layout.LINE_BYTES;
        double sampledBits = Math.min(bits, bytes * Byte.SIZE);
        double fill = Math.min(1, BitSets.countUnion(memory, memory, bytes) / sampledBits);
        return censusOf(fill * bits, Math.pow(fill, hashes));
    }
}
