package io.bloomline.stress.soak;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Runs jobs side by side. There are more of them than a small machine has cores, so calls get preempted halfway. */
final class Crew implements AutoCloseable {
    /** A round takes well under a second, so one that takes this long is stuck. */
    private static final long STUCK_SECONDS = 120;

    private final ExecutorService threads = Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job, "soak");
        thread.setDaemon(true);
        return thread;
    });

    /** Returns once all the jobs have, or throws the first failure. */
    void run(List<Job> jobs) throws InterruptedException {
        CompletionService<Boolean> finished = new ExecutorCompletionService<>(threads);
        for (Job job : jobs) {
            finished.submit(() -> {
                job.run();
                return true;
            });
        }
        for (int left = jobs.size(); left > 0; left--) {
            Future<Boolean> next = finished.poll(STUCK_SECONDS, TimeUnit.SECONDS);
            if (next == null) {
                throw new AssertionError("a thread has been stuck for " + STUCK_SECONDS + " seconds");
            }
            try {
                next.get();
            } catch (ExecutionException e) {
                throw new AssertionError(String.valueOf(e.getCause()), e.getCause());
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    interface Job {
        void run() throws IOException;
    }
}
