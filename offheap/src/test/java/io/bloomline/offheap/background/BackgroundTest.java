package io.bloomline.offheap.background;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.offheap.ChildJvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A job that never runs, or a thread that never ends, shows as a timeout. */
@Timeout(120)
class BackgroundTest {
    private static final Duration NEVER = Duration.ofSeconds(Long.MAX_VALUE);

    private final Background background = new Background("under-test");

    @Test
    void fiveHundredJobsShareAFewThreadsWhichEndWithThem() throws Exception {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CountDownLatch thirdRuns = new CountDownLatch(500);
        List<Background.Job> jobs = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            AtomicInteger runs = new AtomicInteger();
            jobs.add(background.every(Duration.ofMillis(5), () -> {
                threads.add(Thread.currentThread());
                if (runs.incrementAndGet() == 3) {
                    thirdRuns.countDown();
                }
            }));
        }
        thirdRuns.await();
        assertThat(threads.stream().map(Thread::getName).distinct()).hasSizeBetween(1, Background.MAX_THREADS);
        jobs.forEach(Background.Job::cancel);
        for (Thread thread : threads) {
            thread.join();
        }
        CompletableFuture.runAsync(() -> {}, background::run).get();
    }

    @Test
    void slowJobsDoNotHoldUpTheOthers() throws Exception {
        Semaphore finish = new Semaphore(0);
        Semaphore ticks = new Semaphore(0);
        Background.Job ticker = background.every(Duration.ofMillis(1), ticks::release);
        CountDownLatch slowJobsBegun = new CountDownLatch(Background.MAX_THREADS - 1);
        for (int i = 1; i < Background.MAX_THREADS; i++) {
            background.run(() -> {
                slowJobsBegun.countDown();
                finish.acquireUninterruptibly();
            });
        }
        slowJobsBegun.await();
        ticks.drainPermits();
        ticks.acquire(5);
        ticker.cancel();
        finish.release(Background.MAX_THREADS);
    }

    @Test
    void noWakeIsLostAndRunsNeverOverlap() throws Exception {
        Semaphore begun = new Semaphore(0);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        Background.Job job = background.every(NEVER, () -> {
            mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
            begun.release();
            Thread.yield();
            running.decrementAndGet();
        });
        for (int i = 0; i < 300; i++) {
            job.wake();
            begun.acquire();
        }
        job.cancel();
        assertThat(mostAtOnce).hasValue(1);
    }

    @Test
    void aJobThatFailsIsReportedAndRunsAgainUninterrupted() throws Exception {
        Semaphore reports = new Semaphore(0);
        AtomicInteger interruptedRuns = new AtomicInteger();
        Background.Job job = background.every(Duration.ofMillis(1), () -> {
            Thread thread = Thread.currentThread();
            interruptedRuns.addAndGet(thread.isInterrupted() ? 1 : 0);
            thread.setUncaughtExceptionHandler((where, failure) -> reports.release());
            thread.interrupt();
            throw new OutOfMemoryError("passing");
        });
        reports.acquire(5);
        job.cancel();
        assertThat(interruptedRuns).hasValue(0);
    }

    @Test
    void jobsGoOnAfterTheHeapHasBeenFull() throws Exception {
        assertThat(ChildJvm.run(FullHeap.class, List.of("-Xmx8m", "-Xint"))).isEqualTo("ran again");
    }

    static final class FullHeap {
        private static Object[] hoard;

        public static void main(String[] args) throws Exception {
            Semaphore runs = new Semaphore(0);
            Background.Job job = new Background("under-test").every(NEVER, runs::release);
            job.wake();
            runs.acquire();
            Thread.sleep(1);
            // Again and again, since a later collection can find room that the last one did not.
            for (int fill = 0; fill < 5; fill++) {
                try {
                    while (true) {
                        hoard = new Object[] {hoard};
                    }
                } catch (OutOfMemoryError e) {
                    // That is the aim.
                }
            }
            job.wake();
            Thread.sleep(500);
            hoard = null;
            System.out.println(runs.tryAcquire(20, TimeUnit.SECONDS) ? "ran again" : "never ran again");
        }
    }

    @Test
    void aThreadInheritsNothingFromItsStarter() throws Exception {
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        CompletableFuture<List<Object>> seen = new CompletableFuture<>();
        Thread starter = new Thread(new ThreadGroup("application"), () -> {
            inherited.set("the application's");
            background.run(() -> {
                Thread thread = Thread.currentThread();
                seen.complete(List.of(
                        String.valueOf(inherited.get()),
                        thread.getContextClassLoader(),
                        thread.getThreadGroup().getName(),
                        thread.isDaemon()));
            });
        });
        starter.setContextClassLoader(new ClassLoader() {});
        starter.start();
        assertThat(seen.get()).containsExactly("null", Background.class.getClassLoader(), "system", true);
    }
}
