package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** An application server's view: it loads an application with its own copy of the library, and later drops it. */
@EnabledOnOs(OS.LINUX)
class UndeployTest {
    @Test
    void anUndeployedApplicationLeavesNoLoaderThreadOrMemory(@TempDir Path directory) throws Exception {
        List<String> flags = List.of("-Xms48m", "-Xmx48m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
        assertThat(ChildJvm.run(Server.class, flags, directory.resolve("filter").toString()))
                .isEqualTo("0 loaders, 0 threads, 0 filters");
    }

    static final class Server {
        private static final long FILTER_MEBIBYTES = 128;

        public static void main(String[] args) throws Exception {
            Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
            long residentBefore = ChildJvm.ownMebibytes("VmRSS");
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                loaders.add(deployAndUndeploy(Path.of(args[0])));
            }
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
            long[] left;
            do {
                System.gc();
                Thread.sleep(50);
                left = new long[] {
                    loaders.stream().filter(loader -> !loader.refersTo(null)).count(),
                    Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> !threadsBefore.contains(thread))
                            .count(),
                    (ChildJvm.ownMebibytes("VmRSS") - residentBefore) / FILTER_MEBIBYTES
                };
            } while (left[0] + left[1] + left[2] > 0 && System.nanoTime() - deadline < 0);
            System.out.printf("%d loaders, %d threads, %d filters", left[0], left[1], left[2]);
        }

        private static WeakReference<ClassLoader> deployAndUndeploy(Path file) throws Exception {
            List<URL> jars = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                jars.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                Class<?> application = loader.loadClass(Application.class.getName());
                ((Callable<?>) application.getConstructor(Path.class).newInstance(file)).call();
                Thread.currentThread().setContextClassLoader(null);
                return new WeakReference<>(loader);
            }
        }
    }

    /** Keeps its filters in a static field, as applications do, and forgets to close the largest. */
    public record Application(Path file) implements Callable<Boolean> {
        private static final List<MembershipFilter> FILTERS = new ArrayList<>();

        @Override
        public Boolean call() throws IOException {
            FilterSpec spec = FilterSpec.ofBytes(1000, 0.01);
            FILTERS.add(BloomFilter.openOrCreate(file, spec));
            FILTERS.add(CountingBloomFilter.allocate(spec));
            FILTERS.add(GrowingBloomFilter.allocate(spec));
            FILTERS.add(WindowedBloomFilter.allocate(spec, Duration.ofSeconds(1)));
            for (MembershipFilter filter : FILTERS) {
                filter.add("café");
                filter.add(1, 2);
                filter.close();
            }
            HotSwapFilter.follow(file).close();
            return FILTERS.add(BloomFilter.allocate(FilterSpec.ofBytes(110_000_000, 0.01)));
        }
    }
}
