package io.bloomline.offheap.file;

import io.bloomline.offheap.memory.Memory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/** Reads a large array from a file on several threads. Most of a load is page faults, which one core takes slowly. */
final class StripedRead {
    /** A stripe of less would hardly repay its thread. */
    static final long MIN_STRIPE_BYTES = 4 << 20;

    /** Enough to outrun most disks, and few enough that each still reads ahead. */
    static final int MAX_THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

    private StripedRead() {}

    /** Fills the start of the memory from a position in the file, and returns the CRC32C of what it read. */
    static int into(Memory target, long length, FilterFile file, long position, int threads) throws IOException {
        long stripe = (Math.max(MIN_STRIPE_BYTES, length / threads) / Memory.CHUNK_BYTES + 1) * Memory.CHUNK_BYTES;
        List<CompletableFuture<Integer>> stripes = new ArrayList<>();
        try {
            for (long at = 0; at < length; at += stripe) {
                long from = at;
                stripes.add(FileWork.start(() -> read(target, from, Math.min(from + stripe, length), file, position)));
            }
        } finally {
            // A failed load frees the memory, so no thread may still be writing it.
            stripes.forEach(each -> each.exceptionally(failure -> 0).join());
        }
        int checksum = 0;
        for (int i = 0; i < stripes.size(); i++) {
            long stripeLength = Math.min(stripe, length - i * stripe);
            checksum = Checksums.concatenated(checksum, FileWork.resultOf(stripes.get(i)), stripeLength);
        }
        return checksum;
    }

    private static int read(Memory target, long from, long to, FilterFile file, long position) throws IOException {
        CRC32C checksum = new CRC32C();
        // Direct, since a channel fills a heap buffer by way of another copy.
        ByteBuffer chunk = ByteBuffer.allocateDirect(Memory.CHUNK_BYTES);
        try {
            for (long at = from; at < to; at += Memory.CHUNK_BYTES) {
                file.read(position + at, chunk.clear().limit(Memory.chunkLength(at, to)));
                checksum.update(chunk.flip());
                UnsafeApi.copyMemory(BufferUtil.address(chunk), target.addressOf(at), chunk.limit());
            }
            return (int) checksum.getValue();
        } finally {
            Reference.reachabilityFence(target);
            BufferUtil.free(chunk);
        }
    }
}
