package io.bloomline.offheap.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work on a filter's file. */
interface FileWork<T> {
    T run() throws IOException;

    /**
     * Runs the work on a thread that nobody can interrupt, and waits for it. An interrupt closes the channel in use,
     * which would drop every lock that this process holds on the file.
     */
    static <T> T uninterrupted(FileWork<T> work) throws IOException {
        return resultOf(start(work));
    }

    static <T> CompletableFuture<T> start(FileWork<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        result.complete(work.run());
                    } catch (Throwable e) {
                        result.completeExceptionally(e);
                    }
                },
                "bloomline-file");
        thread.start();
        return result;
    }

    /** Waits, even if interrupted, and throws what the work threw. */
    static <T> T resultOf(CompletableFuture<T> result) throws IOException {
        try {
            return result.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            // The caller's own frames are otherwise missing from the trace.
            cause.addSuppressed(
                    new Exception("called from " + Thread.currentThread().getName()));
            if (cause instanceof UncheckedIOException unchecked) {
                throw unchecked.getCause();
            }
            if (cause instanceof IOException checked) {
                throw checked;
            }
            if (cause instanceof Error error) {
                throw error;
            }
            if (cause instanceof RuntimeException runtime) {
                throw runtime;
            }
            throw new IOException(cause);
        }
    }
}
