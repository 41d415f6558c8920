package io.bloomline.bench.measure;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.HostNames;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.OutOfReach;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.plan.Cell;
import io.bloomline.bench.plan.Job;
import io.bloomline.bench.plan.Mode;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** The JVM of one job. It prints raw results to standard output. */
public final class Fork {
    private Fork() {}

    /** The arguments that {@link #main} takes. {@code hosts} is empty for synthetic names. */
    public static List<String> arguments(Job job, Mode mode, double bitsPerKey, String hosts, boolean mayTile) {
        Setup setup = job.setup();
        return Stream.concat(
                        Stream.<Object>of(
                                mode,
                                setup.library(),
                                setup.form(),
                                setup.keys(),
                                setup.rate(),
                                bitsPerKey,
                                hosts,
                                mayTile),
                        job.cells().stream().map(cell -> cell.op() + ":" + cell.threads()))
                .map(String::valueOf)
                .toList();
    }

    /** The JVM options that the harness itself needs. */
    public static List<String> harnessOptions() {
        return List.of(
                "-Djmh.ignoreLock=true",
                "-Djmh.blackhole.autoDetect=false",
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=dontinline," + Loops.class.getName() + "::*");
    }

    public static void main(String[] args) throws IOException, RunnerException {
        Mode mode = Mode.valueOf(args[0]);
        Setup setup = new Setup(
                Runtime.version().feature(),
                Library.valueOf(args[1]),
                Form.valueOf(args[2]),
                Long.parseLong(args[3]),
                Double.parseDouble(args[4]));
        Sizing sizing = new Sizing(setup.form(), mode.keys(setup.keys()), setup.rate(), Double.parseDouble(args[5]));
        boolean needsNames = setup.form() != Form.LONG || setup.library() == Library.CROWDED;
        HostNames hosts = !needsNames
                ? HostNames.NONE
                : args[6].isEmpty() ? HostNames.synthetic() : HostNames.read(Path.of(args[6]));
        List<Cell> cells = Arrays.stream(args, 8, args.length)
                .map(argument -> argument.split(":"))
                .map(parts -> setup.cell(Op.valueOf(parts[0]), Integer.parseInt(parts[1])))
                .toList();
        if (Op.WHOLE_ARRAY.contains(cells.get(0).op())) {
            WholeArrays arrays = new WholeArrays(sizing);
            for (Cell cell : cells) {
                Timer.Timing timing = Timer.time(arrays.workload(cell.op()), 1, mode.warmUpMillis, mode);
                System.out.println(Metric.NANOS.line(cell.name(), timing.nanos()));
            }
            return;
        }
        if (setup.library() == Library.CROWDED) {
            Crowd.exercise(hosts, 4L * mode.warmUpMillis);
        }
        try {
            Subject<?, ?> subject = Subject.of(
                    setup.library().adapter(setup.form()),
                    sizing,
                    hosts,
                    mode.probeKeys(),
                    Boolean.parseBoolean(args[7]));
            new Session<>(subject, setup, mode, System.out::println).measure(cells);
        } catch (OutOfReach e) {
            System.out.println(Metric.SKIPPED.line(setup.name(), String.valueOf(e.getMessage())));
        }
    }
}
