package io.bloomline.bench.measure;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipQuery;
import io.bloomline.bench.keys.Ids;
import io.bloomline.bench.library.Scratch;
import io.bloomline.bench.library.Sizing;
import io.bloomline.bench.plan.Op;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The work that reads whole filters. An operation is a byte of each array that it reads or writes, counted once. */
final class WholeArrays {
    private final BloomFilter first;
    private final BloomFilter second;
    private final BloomFilter work;
    private final Path file;
    private final long[] source;
    private final long[] target;
    private final int bytes;

    WholeArrays(Sizing sizing) throws IOException {
        FilterSpec spec = FilterSpec.ofLongs(sizing.keys(), sizing.rate());
        first = holding(spec, 0);
        second = holding(spec, sizing.keys() / 4);
        work = first.copy();
        file = Scratch.newFile();
        first.save(file);
        bytes = Math.toIntExact(spec.sizeInBytes());
        source = new long[bytes / Long.BYTES];
        Arrays.setAll(source, Ids::scramble);
        target = source.clone();
    }

    /** Half a load of keys, so that a union of two is not overfull. */
    private static BloomFilter holding(FilterSpec spec, long firstKey) {
        BloomFilter filter = BloomFilter.allocate(spec);
        LongStream.range(0, spec.expectedKeys() / 2 / Loops.CHUNK)
                .parallel()
                .forEach(chunk -> filter.addAll(
                        Ids.members(firstKey + chunk * Loops.CHUNK, new long[Loops.CHUNK]), 0, Loops.CHUNK, null));
        return filter;
    }

    Workload workload(Op op) {
        restoreWork();
        return switch (op) {
            case MEMORY_COPY ->
                over(2, () -> {
                    System.arraycopy(source, 0, target, 0, source.length);
                    return 1;
                });
            case MEMORY_COMPARE -> over(2, () -> wholly(Arrays.equals(source, target)));
            case OPEN -> over(1, new Opening(BloomFilter::openReadOnly));
            case LOAD -> over(1, new Opening(BloomFilter::load));
            case UNION -> over(2, changing(work::unionWith));
            case INTERSECT -> over(2, changing(work::intersectWith));
            case SUBSET -> over(2, () -> wholly(work.isSubsetOf(first)));
            case EQUALS -> over(2, () -> wholly(work.contentEquals(first)));
            case UNION_SIZE -> over(2, () -> (int) first.estimateUnionSize(second));
            case INTERSECTION_SIZE -> over(2, () -> (int) first.estimateIntersectionSize(second));
            case STATS -> over(1, () -> (int) first.stats().setBits());
            default -> throw new IllegalArgumentException(op + " does not read whole arrays");
        };
    }

    private Workload over(int arrays, Step step) {
        return new Workload(Math.multiplyExact(arrays, bytes), thread -> step);
    }

    private static int wholly(boolean same) {
        if (!same) {
            throw new IllegalStateException("the arrays differ, so the comparison may have stopped early");
        }
        return 1;
    }

    private void restoreWork() {
        work.clear();
        work.unionWith(first);
    }

    /** Starts from the first filter each time, since repeating the change would have nothing left to write. */
    private Step changing(Consumer<BloomFilter> change) {
        return new Step() {
            @Override
            public void prepare() {
                restoreWork();
            }

            @Override
            public int run() {
                change.accept(second);
                return 1;
            }
        };
    }

    @FunctionalInterface
    private interface Opener {
        MembershipQuery open(Path file) throws IOException;
    }

    private final class Opening implements Step {
        private final Opener opener;
        private @Nullable MembershipQuery opened;

        Opening(Opener opener) {
            this.opener = opener;
        }

        @Override
        public int run() {
            try {
                opened = opener.open(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return 1;
        }

        /** Collects here, so that freeing the last filter is not charged to the next. */
        @Override
        public void finish() {
            Objects.requireNonNull(opened).close();
            opened = null;
            System.gc();
        }
    }
}
