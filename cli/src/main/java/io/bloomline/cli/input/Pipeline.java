package io.bloomline.cli.input;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;

/**
 * Takes one input through a task. Each thread reads a block, parses and prepares it, and hands it in. Whoever hands in
 * the block that is next in order finishes it and any that wait behind it, so no thread waits for its turn.
 */
final class Pipeline {
    /** Reading is done by one thread at a time, and cannot feed more than this. */
    static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

    private final BlockReader reader;
    private final BlockTask task;
    private final BlockingQueue<Block> free;
    private final CompletableFuture<Boolean> reachedEnd = new CompletableFuture<>();

    private final Object reading = new Object();
    private long nextToRead;
    private boolean readAll;

    /** Its lock also guards {@link #nextToFinish}. */
    private final Map<Long, Block> waiting = new HashMap<>();

    private long nextToFinish;

    /** The task is also given the block that ends the input, whose failure is the task's to report. */
    Pipeline(BlockReader reader, BlockTask task, BlockingQueue<Block> free) {
        this.reader = reader;
        this.task = task;
        this.free = free;
    }

    /**
     * Returns false if the task stopped it, and throws a thread's failure inside a {@code CompletionException}. It does
     * not wait for the other threads to end, since one may be stuck reading a pipe.
     */
    boolean run() {
        for (int i = 0; i < THREADS; i++) {
            Thread worker = new Thread(this::work, "bloomline-worker");
            worker.setDaemon(true);
            worker.start();
        }
        return reachedEnd.join();
    }

    private void work() {
        try {
            takeBlocks();
        } catch (Throwable e) {
            reachedEnd.completeExceptionally(e);
        }
    }

    private void takeBlocks() throws IOException, InterruptedException {
        while (true) {
            Block block = free.take();
            if (!read(block)) {
                free.add(block);
                return;
            }
            try {
                if (!block.isLast) {
                    reader.parse(block);
                }
            } catch (IOException e) {
                block.failure = e;
            }
            task.prepare(block);
            handIn(block);
        }
    }

    private boolean read(Block block) {
        synchronized (reading) {
            if (readAll || reachedEnd.isDone()) {
                return false;
            }
            block.clear();
            block.sequence = nextToRead++;
            try {
                readAll = !reader.read(block);
            } catch (IOException e) {
                block.failure = e;
                readAll = true;
            }
            block.isLast = readAll;
            return true;
        }
    }

    private void handIn(Block block) throws IOException {
        Block next;
        synchronized (waiting) {
            waiting.put(block.sequence, block);
            next = waiting.remove(nextToFinish);
        }
        while (next != null) {
            boolean goOn = task.finish(next);
            boolean isLast = next.isLast;
            free.add(next);
            if (isLast || !goOn) {
                reachedEnd.complete(goOn);
                return;
            }
            synchronized (waiting) {
                next = waiting.remove(++nextToFinish);
            }
        }
    }
}
