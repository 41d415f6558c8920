package io.bloomline.bench;

import static io.bloomline.bench.FilterParams.check;

import io.bloomline.FilterStats;
import io.bloomline.MembershipQuery;
import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.Library;
import io.bloomline.bench.library.Scratch;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.library.Subject;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The calls that read whole filters, each half full, beside the JDK's copy and comparison of as much memory. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class WholeFilterBenchmark extends Defaults {
    @Benchmark
    public void arrayCopy(EqualArrays arrays) {
        System.arraycopy(arrays.first, 0, arrays.second, 0, arrays.first.length);
    }

    @Benchmark
    public void arrayEquals(EqualArrays arrays) {
        check(Arrays.equals(arrays.first, arrays.second), "the comparison stopped early");
    }

    @Benchmark
    public void union(Target target) {
        target.filter.unionWith(target.other);
    }

    @Benchmark
    public void intersection(Target target) {
        target.filter.intersectWith(target.other);
    }

    @Benchmark
    public void subset(Loaded loaded, Copy copy) {
        check(loaded.filter.isSubsetOf(copy.filter), "the comparison stopped early");
    }

    @Benchmark
    public long unionSize(Loaded loaded, Copy copy) {
        return loaded.filter.estimateUnionSize(copy.filter);
    }

    @Benchmark
    public FilterStats stats(Loaded loaded) {
        return loaded.filter.stats();
    }

    @Benchmark
    public void open(Saved saved) throws IOException {
        saved.opened = BloomFilter.openReadOnly(saved.file);
    }

    @Benchmark
    public void load(Saved saved) throws IOException {
        saved.opened = BloomFilter.load(saved.file);
    }

    @State(Scope.Thread)
    public static class Size {
        @Param({"BLOOMLINE_FAST", "SINGLE_WRITER_FAST"})
        public Library library;

        @Param("100000000")
        public long keys;

        Sizing sizing() {
            return Sizing.of(Form.LONG, keys, 0.01);
        }

        /** A filter with members and one without share no key. */
        BloomFilter halfFull(boolean ofMembers) throws IOException {
            return (BloomFilter) Subject.loaded(library, sizing(), 0.5, ofMembers ? keys / 2 : 0)
                    .filter();
        }

        @TearDown
        public void record() {
            Facts.value(Facts.BYTES, library.spec(sizing()).sizeInBytes());
        }
    }

    @State(Scope.Thread)
    public static class EqualArrays {
        long[] first;
        long[] second;

        @Setup
        public void fill(Size size) {
            first = new long[Math.toIntExact(size.library.spec(size.sizing()).sizeInBytes() / Long.BYTES)];
            Arrays.setAll(first, Ids::scramble);
            second = first.clone();
        }
    }

    @State(Scope.Thread)
    public static class Loaded {
        BloomFilter filter;

        @Setup
        public void fill(Size size) throws IOException {
            filter = size.halfFull(false);
        }
    }

    @State(Scope.Thread)
    public static class Copy {
        BloomFilter filter;

        @Setup
        public void copy(Loaded loaded) {
            filter = loaded.filter.copy();
        }
    }

    @State(Scope.Thread)
    public static class Target {
        BloomFilter filter;
        BloomFilter other;

        @Setup
        public void fill(Size size) throws IOException {
            filter = (BloomFilter) Subject.empty(size.library, size.sizing()).filter();
            other = size.halfFull(true);
        }

        /** Repeating the change on its own result would have nothing left to write. */
        @Setup(Level.Invocation)
        public void restore(Loaded loaded) {
            filter.clear();
            filter.unionWith(loaded.filter);
        }
    }

    @State(Scope.Thread)
    public static class Saved {
        Path file;
        MembershipQuery opened;

        @Setup
        public void save(Loaded loaded) throws IOException {
            file = Scratch.newFile();
            loaded.filter.save(file);
        }

        @TearDown(Level.Invocation)
        public void close() {
            opened.close();
        }
    }
}
