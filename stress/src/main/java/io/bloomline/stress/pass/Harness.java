package io.bloomline.stress.pass;

import io.bloomline.stress.hazard.Hazards;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.TestExecutor;
import org.openjdk.jcstress.infra.runners.TestConfig;
import org.openjdk.jcstress.infra.runners.TestList;
import org.openjdk.jcstress.os.AffinityMode;
import org.openjdk.jcstress.os.Scheduler;
import org.openjdk.jcstress.os.SchedulingClass;
import org.openjdk.jcstress.os.topology.PresetRegularTopology;
import org.openjdk.jcstress.os.topology.Topology;
import org.openjdk.jcstress.os.topology.TopologyParseException;
import org.openjdk.jcstress.vm.CompileMode;
import org.openjdk.jcstress.vm.VMSupport;

/** Drives jcstress's executor directly, since its command line can give no JVM flag to one test alone. */
final class Harness {
    private static final int ACTORS = 2;

    private final Scheduler scheduler;
    private final SchedulingClass placement;

    Harness() throws IOException {
        Set<String> expected = new TreeSet<>();
        Hazards.ALL.forEach(hazard -> expected.add(hazard.getName()));
        if (!expected.equals(new TreeSet<>(TestList.tests()))) {
            throw new IllegalStateException("jcstress has " + TestList.tests() + ", but the hazards are " + expected);
        }
        Options options = options(Duration.ZERO);
        if (options.getCPUCount() < ACTORS) {
            throw new IllegalStateException("jcstress needs two processors: skip it with -Dstress.skip");
        }
        VMSupport.initFlags(options);
        scheduler = new Scheduler(separateCores(options.getCPUCount()), options.getCPUCount());
        placement = scheduler
                .scheduleClasses(ACTORS, options.getCPUCount(), AffinityMode.NONE)
                .get(0);
    }

    /** The real topology would rule out two hardware threads of one core, which is all that a small cloud VM has. */
    private static Topology separateCores(int processors) {
        try {
            return new PresetRegularTopology(1, processors, 1);
        } catch (TopologyParseException e) {
            throw new IllegalStateException("jcstress refused a topology of " + processors + " cores", e);
        }
    }

    /** Races each trial for so long in a JVM of its own, and returns the observations in the trials' order. */
    List<Observation> run(List<Trial> trials, Duration each) throws IOException {
        Options options = options(each);
        List<TestConfig> forks = new ArrayList<>();
        for (Trial trial : trials) {
            forks.add(new TestConfig(
                    options,
                    TestList.getInfo(trial.hazard().getName()),
                    forks.size(),
                    trial.jvmFlags(),
                    CompileMode.UNIFIED,
                    placement));
        }
        Map<Integer, Observation> seen = new ConcurrentHashMap<>();
        new TestExecutor(
                        options.verbosity(),
                        result -> seen.put(result.getConfig().forkId, Observation.of(result)),
                        scheduler)
                .runAll(forks);
        return forks.stream()
                .map(fork -> seen.getOrDefault(fork.forkId, Observation.NOT_RUN))
                .toList();
    }

    /** A stride of one makes the actors meet before every race, and keeps only a few filters alive at a time. */
    private static Options options(Duration time) throws IOException {
        Options options = new Options(
                ("-iters 1 -strideSize 1 -strideCount 8 -sc false -pth false -hs 64 -time " + time.toMillis())
                        .split(" "));
        if (!options.parse()) {
            throw new IllegalStateException("jcstress refused its options");
        }
        return options;
    }
}
