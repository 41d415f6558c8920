package io.bloomline.interop;

import static io.bloomline.interop.Peers.bytesOf;
import static io.bloomline.interop.Peers.streamOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.sun.management.ThreadMXBean;
import io.bloomline.Key;
import io.bloomline.KeyBatch;
import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** A foreign filter keeps the contract of a {@link MembershipQuery}, or refuses clearly. */
class ForeignFilterTest {
    private static final byte[] MULLER = "Müller".getBytes(UTF_8);

    private static <T> byte[] guavaBytes(Funnel<? super T> funnel, List<T> keys) {
        var theirs = com.google.common.hash.BloomFilter.<T>create(funnel, 100, 1e-9);
        keys.forEach(theirs::put);
        return bytesOf(theirs);
    }

    private static <T> MembershipQuery guava(Funnel<? super T> funnel, GuavaKeys encoding, List<T> keys)
            throws IOException {
        return ForeignFilters.readGuava(streamOf(guavaBytes(funnel, keys)), encoding);
    }

    private static MembershipQuery ofBytes(byte[]... keys) throws IOException {
        return guava(Funnels.byteArrayFunnel(), GuavaKeys.BYTES, List.of(keys));
    }

    @Test
    void everyFormOfAKeyIsFoundSinglyAndInABatch() throws IOException {
        byte[] padded = "..Müller.".getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(MULLER.length).put(0, MULLER);
        try (MembershipQuery filter =
                ofBytes(MULLER, ByteBuffer.allocate(16).putLong(1).putLong(2).array())) {
            assertThat(List.of(
                            filter.mightContain(new StringBuilder("Müller")),
                            filter.mightContain(padded, 2, MULLER.length),
                            filter.mightContain(direct),
                            filter.mightContain(new UnsafeBuffer(padded), 2, MULLER.length),
                            filter.mightContain(1, 2)))
                    .containsOnly(true);

            KeyBatch batch = filter.newBatch(7)
                    .add("absent")
                    .add("Müller")
                    .add(MULLER)
                    .add(direct)
                    .add(new UnsafeBuffer(padded), 2, MULLER.length)
                    .add(1, 2)
                    .add(2, 1);
            boolean[] found = new boolean[7];
            assertThat(filter.mightContainAll(batch, found)).isEqualTo(5);
            assertThat(found).containsExactly(false, true, true, true, true, true, false);
            assertThatIllegalStateException().isThrownBy(() -> batch.add("one too many"));
            assertThatThrownBy(() -> filter.mightContainAll(batch, new boolean[6]))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> filter.mightContain(padded, 5, 6)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void longsAreFoundInBatchesAndOtherFormsAreRefused() throws IOException {
        try (MembershipQuery filter = guava(Funnels.integerFunnel(), GuavaKeys.INT, List.of(-5, 7))) {
            boolean[] found = new boolean[3];
            assertThat(filter.mightContainAll(new long[] {7, -5, 6, 7}, 1, 3, found))
                    .isEqualTo(2);
            assertThat(found).containsExactly(true, false, true);
            assertThat(filter.mightContainAll(filter.newBatch(2).add(6).add(7), found))
                    .isOne();
            assertThat(filter.spec().keyType()).isEqualTo(KeyType.LONG);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> filter.mightContain(Integer.toUnsignedLong(-5)))
                    .withMessageContaining("not an int");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> filter.mightContain("7"))
                    .withMessageContaining("int keys");
        }
        try (MembershipQuery filter = guava(Funnels.unencodedCharsFunnel(), GuavaKeys.UTF_16, List.of("Müller"))) {
            assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain(MULLER));
            assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain(7));
        }
    }

    @Test
    void whatWasHashedAnotherWayIsRefusedInBothDirections() throws IOException {
        boolean[] found = new boolean[1];
        try (MembershipQuery foreign = ofBytes(MULLER);
                MembershipQuery dcso = ForeignFilters.readDcso(Peers.DCSO.resolve("plain.bloom"));
                BloomFilter own = BloomFilter.allocate(foreign.spec())) {
            Key key = own.newKey().put("Müller");
            KeyBatch batch = foreign.newBatch(2).add("Müller");
            for (Runnable call : List.<Runnable>of(
                    foreign::newKey,
                    () -> foreign.mightContain(key),
                    () -> batch.add(key),
                    () -> batch.addHash(1),
                    () -> foreign.mightContainAll(own.newBatch(1).add("Müller"), found),
                    () -> dcso.mightContainAll(batch, found),
                    () -> own.mightContainAll(batch, found),
                    () -> own.addAll(batch, found),
                    () -> own.unionWith(foreign))) {
                assertThatIllegalArgumentException().isThrownBy(call::run);
            }
        }
    }

    @Test
    void filtersThatFollowEachOtherInAStreamAreReadInTurn() throws IOException {
        var spark = org.apache.spark.util.sketch.BloomFilter.create(100, 1e-9);
        spark.putLong(2);
        InputStream in = new SequenceInputStream(
                streamOf(bytesOf(spark)), streamOf(guavaBytes(Funnels.longFunnel(), List.of(1L))));
        try (MembershipQuery first = ForeignFilters.readSpark(in, KeyType.LONG);
                MembershipQuery second = ForeignFilters.readGuava(in, GuavaKeys.LONG)) {
            assertThat(LongStream.range(0, 9).filter(first::mightContain)).containsExactly(2L);
            assertThat(LongStream.range(0, 9).filter(second::mightContain)).containsExactly(1L);
        }
    }

    @Test
    void anOverfilledFilterSaysSo() throws IOException {
        List<Long> keys = LongStream.range(0, 200).boxed().toList();
        try (MembershipQuery filter = guava(Funnels.longFunnel(), GuavaKeys.LONG, keys)) {
            assertThat(filter.sampledStats().overCapacity()).isTrue();
        }
    }

    @Test
    void aClosedFilterThrows() throws IOException {
        MembershipQuery filter = ofBytes(MULLER);
        filter.close();
        filter.close();
        assertThatIllegalStateException().isThrownBy(() -> filter.mightContain(MULLER));
        assertThatIllegalStateException().isThrownBy(filter::stats);
        assertThatIllegalStateException().isThrownBy(() -> filter.newBatch(1));
    }

    @Test
    void lookupsMakeNoGarbage() throws IOException {
        byte[] spark = bytesOf(org.apache.spark.util.sketch.BloomFilter.create(100));
        try (MembershipQuery longs = guava(Funnels.longFunnel(), GuavaKeys.LONG, List.of(1L));
                MembershipQuery chars = guava(Funnels.unencodedCharsFunnel(), GuavaKeys.UTF_16, List.of("a"));
                MembershipQuery guava = ofBytes(MULLER);
                MembershipQuery sparks = ForeignFilters.readSpark(streamOf(spark), KeyType.BYTES);
                MembershipQuery dcso = ForeignFilters.readDcso(Peers.DCSO.resolve("plain.bloom"))) {
            MembershipQuery[] textFilters = {chars, guava, sparks, dcso};
            KeyBatch batch = guava.newBatch(1);
            boolean[] found = new boolean[1];
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE;
            // The first round loads classes.
            for (int round = 0; round < 5; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 1000; i++) {
                    longs.mightContain(i);
                    guava.mightContainAll(batch.clear().add(i, i), found);
                    for (MembershipQuery filter : textFilters) {
                        filter.mightContain(i % 2 == 0 ? "Müller" : "plain");
                    }
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        }
    }
}
