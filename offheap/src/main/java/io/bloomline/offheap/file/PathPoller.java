package io.bloomline.offheap.file;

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
 * swapped symbolic links. A bad file is reported once, and read again only seldom until it changes.
 */
public final class PathPoller {
    /** A failure may have been the machine's and not the file's, so an unchanged file gets another chance. */
    private static final int POLLS_BETWEEN_RETRIES = 30;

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
        for (long poll = 0; pause(); poll++) {
            String state = state();
            if (state.equals(failedState) && poll % POLLS_BETWEEN_RETRIES != 0) {
                continue;
            }
            try {
                refresh.call();
                failedState = null;
                reportedState = null;
            } catch (Exception | Error e) {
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
