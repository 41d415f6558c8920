package io.bloomline.offheap.file;

import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.channels.FileChannel.MapMode;
import org.agrona.UnsafeApi;

/**
 * A writer's mapping of the seal. It goes from sealed to OPEN by way of a mark that is forced to the disk, so whoever
 * reads OPEN may write at once: no power cut can bring the old seal back.
 */
final class Seal {
    private final Memory word;

    Seal(FilterFile file) throws IOException {
        word = Memory.map(
                file.shared.writable(), MapMode.READ_WRITE, file.header().sealOffset(), FormatDescriptor.SEAL_BYTES);
    }

    boolean isOpen() {
        return get() == FormatDescriptor.OPEN;
    }

    /** Lifts the seal on the disk, which also foils a sealer at work and answers a roll call. */
    void lift() {
        put(FormatDescriptor.newMark());
        word.forceMapped();
    }

    /** Call after {@link #lift}. */
    void open() {
        put(FormatDescriptor.OPEN);
    }

    /** Forces the body and seals it, unless a writer touches the seal meanwhile. Call with writers shut out. */
    boolean sealOver(Memory body) {
        if (!FormatDescriptor.isLifted(get())) {
            // Another writer left at the same time, and has sealed it.
            return true;
        }
        long mark = FormatDescriptor.newMark();
        put(mark);
        // Other processes may have written since this one's own force.
        body.forceMapped();
        long sealed = FormatDescriptor.sealOf(body.checksumMapped());
        boolean undisturbed = UnsafeApi.compareAndSetLong(null, word.addressOf(0), mark, sealed);
        word.forceMapped();
        return undisturbed;
    }

    private long get() {
        long value = UnsafeApi.getLongVolatile(null, word.addressOf(0));
        Reference.reachabilityFence(word);
        return value;
    }

    private void put(long value) {
        UnsafeApi.putLongVolatile(null, word.addressOf(0), value);
        Reference.reachabilityFence(word);
    }
}
