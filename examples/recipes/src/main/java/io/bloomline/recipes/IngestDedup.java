package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.KeyBatch;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.concurrent.EpochClock;

/** Drops the events that any thread has seen in the last ten minutes. */
public final class IngestDedup implements AutoCloseable {
    // snippet start
    private static final int BATCH = 256;
    private final MembershipFilter recent;

    IngestDedup(long eventsPerWindow, EpochClock clock) {
        FilterSpec spec = FilterSpec.ofBytes(eventsPerWindow, 1e-9);
        recent = WindowedBloomFilter.allocate(spec, Duration.ofMinutes(10), clock);
    }

    /** Any number of threads may call this, each with the events that it has polled. */
    void ingest(List<String> eventIds, Consumer<String> downstream) {
        KeyBatch batch = recent.newBatch(BATCH);
        boolean[] isNew = new boolean[BATCH];
        for (int from = 0; from < eventIds.size(); from += BATCH) {
            List<String> ids = eventIds.subList(from, Math.min(from + BATCH, eventIds.size()));
            batch.clear();
            ids.forEach(batch::add);
            recent.addAll(batch, isNew);
            for (int i = 0; i < ids.size(); i++) {
                if (isNew[i]) {
                    downstream.accept(ids.get(i));
                }
            }
        }
    }
    // snippet end

    @Override
    public void close() {
        recent.close();
    }

    public static void main(String[] args) {
        List<String> events =
                IntStream.range(0, 10_000).mapToObj(i -> "event-" + i).toList();
        LongAdder passed = new LongAdder();
        try (IngestDedup dedup = new IngestDedup(1_000_000, System::currentTimeMillis)) {
            Collections.nCopies(4, events).parallelStream()
                    .forEach(copy -> dedup.ingest(copy, id -> passed.increment()));
        }
        System.out.println("4 deliveries of 10000 events, " + passed + " passed on");
    }
}
