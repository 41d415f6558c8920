package io.bloomline.stress.pass;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A run of the hazards. It succeeds only if every real filter ran and passed, and every twin was caught. */
public final class Pass {
    private static final Duration SHORT_TRIAL = Duration.ofMillis(350);
    private static final Duration FIRST_TWIN_TRIAL = Duration.ofMillis(100);

    /** Each rerun of a twin takes twice as long, up to 13 seconds. */
    private static final int TWIN_RERUNS = 7;

    /** Roughly what starting and sizing a trial's JVM takes. */
    private static final Duration FORK_COST = Duration.ofMillis(700);

    private final Harness harness;
    private int failures;

    private Pass() throws IOException {
        harness = new Harness();
    }

    /** Runs each trial whose name contains a match of the pattern briefly, under the default compilers. */
    public static boolean runShort(Pattern only) throws IOException {
        return new Pass().run(select(Trial.all(false), only), SHORT_TRIAL);
    }

    /** Shares the time among the matching trials, under each compiler in turn. */
    public static boolean runLong(Duration total, Pattern only) throws IOException {
        List<Trial> trials = select(Trial.all(true), only);
        long real = Math.max(1, trials.stream().filter(trial -> !trial.isTwin()).count());
        Duration each = total.minus(FORK_COST.multipliedBy(trials.size())).dividedBy(real);
        return new Pass().run(trials, Collections.max(List.of(each, SHORT_TRIAL)));
    }

    private static List<Trial> select(List<Trial> all, Pattern only) {
        List<Trial> trials = all.stream()
                .filter(trial -> only.matcher(trial.toString()).find())
                .toList();
        if (trials.isEmpty()) {
            throw new IllegalArgumentException("no trial matches " + only);
        }
        return trials;
    }

    private boolean run(List<Trial> trials, Duration each) throws IOException {
        Map<Boolean, List<Trial>> byTwin = trials.stream().collect(Collectors.partitioningBy(Trial::isTwin));
        List<Trial> real = byTwin.getOrDefault(false, List.of());
        List<Trial> twins = byTwin.getOrDefault(true, List.of());
        System.out.printf(
                "Racing %d trials on real filters for %d ms each, then %d on twins%n",
                real.size(), each.toMillis(), twins.size());
        judge(real, each, 0);
        judge(twins, FIRST_TWIN_TRIAL, TWIN_RERUNS);
        System.out.println(
                failures == 0
                        ? real.size() + " trials passed, and " + twins.size() + " twins were caught"
                        : failures + " of " + trials.size() + " trials FAILED");
        return failures == 0;
    }

    private void judge(List<Trial> trials, Duration each, int rerunsLeft) throws IOException {
        List<Observation> observations = harness.run(trials, each);
        List<Trial> escaped = new ArrayList<>();
        for (int i = 0; i < trials.size(); i++) {
            if (rerunsLeft > 0 && observations.get(i).deservesRerun(trials.get(i))) {
                escaped.add(trials.get(i));
            } else {
                report(trials.get(i), observations.get(i));
            }
        }
        if (!escaped.isEmpty()) {
            System.out.println("Not yet caught: " + escaped);
            judge(escaped, each.multipliedBy(2), rerunsLeft - 1);
        }
    }

    private void report(Trial trial, Observation seen) {
        boolean satisfied = seen.satisfies(trial);
        failures += satisfied ? 0 : 1;
        String verdict = !satisfied ? "FAILED" : trial.isTwin() ? "caught" : "passed";
        System.out.printf(
                Locale.ROOT,
                "%s  %-50s %,11d races  %s%n",
                verdict,
                trial,
                seen.races(),
                String.join("; ", seen.forbidden()));
        seen.errors().forEach(line -> System.out.println("        " + line));
    }
}
