package io.bloomline.cli.input;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The threads that share a command's work. */
public final class Workers {
    /** Reading is done by one thread at a time, and cannot feed more than this. */
    public static final int COUNT = Math.min(4, Runtime.getRuntime().availableProcessors());

    private Workers() {}

    /**
     * Runs the work on each thread, and waits until one of them completes the result or throws. The others are left
     * behind, since one may be stuck reading a pipe.
     */
    public static <T> T runUntil(CompletableFuture<T> result, Work work) throws IOException {
        for (int i = 0; i < COUNT; i++) {
            Thread thread = new Thread(
                    () -> {
                        try {
                            work.run();
                        } catch (Throwable e) {
                            result.completeExceptionally(e);
                        }
                    },
                    "bloomline-worker");
            thread.setDaemon(true);
            thread.start();
        }
        try {
            return result.get();
        } catch (InterruptedException e) {
            result.cancel(false);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    /** One thread's share. */
    public interface Work {
        void run() throws IOException, InterruptedException;
    }
}
