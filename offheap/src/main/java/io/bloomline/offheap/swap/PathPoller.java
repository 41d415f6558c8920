package io.bloomline.offheap.swap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A repeated job that refreshes a filter from a path, and reports each bad file once. It polls because a watch service
 * misses network file systems and swapped symbolic links. Its runs must not overlap.
 */
public final class PathPoller implements Runnable {
    /**
     * A bad file can become good without looking changed, as when its mode is put right, so it is tried again. Waiting
     * this many times as long as the last try took keeps those retries to about 3% of a core.
     */
    private static final int REST_FACTOR = 30;

    private final Path path;
    private final Callable<?> refresh;
    private final Consumer<Exception> onFailure;

    private @Nullable String failedState;
    private @Nullable String reportedState;
    private long retryAt;

    public PathPoller(Path path, Callable<?> refresh, Consumer<Exception> onFailure) {
        this.path = path;
        this.refresh = refresh;
        this.onFailure = onFailure;
    }

    @Override
    public void run() {
        String state = state();
        long start = System.nanoTime();
        if (state.equals(failedState) && start - retryAt < 0) {
            return;
        }
        try {
            refresh.call();
            failedState = null;
            reportedState = null;
        } catch (Exception | Error e) {
            long end = System.nanoTime();
            retryAt = end + REST_FACTOR * (end - start);
            failedState = state;
            // Read again, since the file that failed may have arrived after the first look.
            String found = state();
            if (!found.equals(reportedState)) {
                reportedState = found;
                // An Error is reported too, or the filter would go stale unseen.
                onFailure.accept(e instanceof Exception failure ? failure : new ExecutionException(e));
            }
        }
    }

    private String state() {
        try {
            return Files.readAttributes(path, "fileKey,size,lastModifiedTime").toString();
        } catch (IOException e) {
            return e.toString();
        }
    }
}
