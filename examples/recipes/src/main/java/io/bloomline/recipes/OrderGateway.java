package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** Refuses an order ID that any gateway on this host has seen in the last hour, across crashes and failovers. */
public final class OrderGateway implements AutoCloseable {
    // snippet start
    private final MembershipFilter seen;

    /** Returns when this gateway is the active one: at once, or when the other closes or dies. */
    OrderGateway(Path file, Duration patience) throws IOException, InterruptedException, TimeoutException {
        FilterSpec spec = FilterSpec.ofBytes(1_000_000, 1e-9).fast();
        seen = WindowedBloomFilter.builder(spec, Duration.ofHours(1)).openOrCreate(file, patience);
    }

    /** Once this has returned true, the ID is in the file, and no successor accepts it again. */
    boolean accept(String orderId) {
        return seen.add(orderId);
    }
    // snippet end

    @Override
    public void close() {
        seen.close();
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempDirectory("gateway").resolve("orders.bloom");
        FutureTask<OrderGateway> standby = new FutureTask<>(() -> new OrderGateway(file, Duration.ofDays(1)));
        try (OrderGateway primary = new OrderGateway(file, Duration.ZERO)) {
            new Thread(standby).start();
            System.out.println("primary accepts A-1: " + primary.accept("A-1"));
        }
        try (OrderGateway successor = standby.get()) {
            System.out.println("standby accepts A-1: " + successor.accept("A-1"));
            System.out.println("standby accepts A-2: " + successor.accept("A-2"));
        }
        Files.delete(file);
        Files.delete(file.getParent());
    }
}
