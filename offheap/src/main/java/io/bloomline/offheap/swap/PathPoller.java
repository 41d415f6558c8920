package io.bloomline.offheap.swap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Runs a refresh at intervals on a daemon thread. It polls because a watch service misses network file systems and
 * swapped symbolic links. A bad file is reported once, and its retries take little of the time.
 */
public final class PathPoller {
    /**
     * A file can become good unnoticed, as by a change of its mode, so even an unchanged one is tried again. A try that
     * failed is followed by a rest of this many times its length: next to none, unless it read a large body.
     */
    private static final int REST_FACTOR = 30;

    private final Path path;
    private final long intervalNanos;
    private final Callable<?> refresh;
    private final Consumer<Exception> onFailure;
    private final Thread thread;
    private volatile boolean stopped;

    public PathPoller(Path path, Duration interval, Callable<?> refresh, Consumer<Exception> onFailure) {
        this.path = path;
        this.intervalNanos = TimeUnit.NANOSECONDS.convert(interval);
        this.refresh = refresh;
        this.onFailure = onFailure;
        thread = new Thread(this::run, "bloomline-follow-" + path.getFileName());
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    public void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    private void run() {
        String failedState = null;
        String reportedState = null;
        long retryAt = 0;
        while (pause()) {
            String state = state();
            long start = System.nanoTime();
            if (state.equals(failedState) && start - retryAt < 0) {
                continue;
            }
            try {
                refresh.call();
                failedState = null;
                reportedState = null;
            } catch (Exception | Error e) {
                retryAt = start + (1 + REST_FACTOR) * (System.nanoTime() - start);
                // Even a passing OutOfMemoryError must not end the following, or the filter would go stale unseen.
                // Read again, since the file that failed may have arrived after the first look.
                String found = state();
                if (!stopped && !found.equals(reportedState)) {
                    report(e instanceof Exception failure ? failure : new ExecutionException(e));
                }
                failedState = state;
                reportedState = found;
            }
        }
    }

    private boolean pause() {
        // An interrupt would turn every later pause into a spin.
        Thread.interrupted();
        if (!stopped) {
            LockSupport.parkNanos(intervalNanos);
        }
        return !stopped;
    }

    private String state() {
        try {
            return Files.readAttributes(path, "fileKey,size,lastModifiedTime").toString();
        } catch (IOException e) {
            return e.toString();
        }
    }

    private void report(Exception failure) {
        try {
            onFailure.accept(failure);
        } catch (RuntimeException | Error e) {
            // A faulty listener must not end the following.
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
    }
}
