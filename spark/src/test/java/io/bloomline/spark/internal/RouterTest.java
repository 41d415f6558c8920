package io.bloomline.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.hash.KeyHasher;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.file.FormatDescriptor;
import io.bloomline.sizing.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple2;

/** The two stages without Spark between them, so that shards can be as small as a line. */
class RouterTest {
    private static List<Tuple2<Integer, byte[]>> route(Plan plan, Shards shards, LongStream keys, boolean mayHold) {
        Iterator<InternalRow> rows = keys.<InternalRow>mapToObj(key -> new GenericInternalRow(new Object[] {key}))
                .iterator();
        List<Tuple2<Integer, byte[]>> messages = new ArrayList<>();
        new Router(
                        rows,
                        KeyColumns.rowHasher(new KeyHasher(plan), DataTypes.LongType),
                        plan.linesPerKey(),
                        shards,
                        mayHold)
                .forEachRemaining(messages::add);
        return messages;
    }

    private static long bytesIn(List<Tuple2<Integer, byte[]>> messages) {
        return messages.stream().mapToLong(message -> message._2().length).sum();
    }

    @Provide
    Arbitrary<Plan> plans() {
        Arbitrary<Plan> lines = Combinators.combine(
                        Arbitraries.longs().between(1, 3000), Arbitraries.of(0.5, 1e-2, 1e-4, 1e-9, 1e-18))
                .as((keys, rate) -> Plan.forRate(KeyType.LONG, keys, rate));
        Arbitrary<Plan> classic = Combinators.combine(
                        Arbitraries.longs().between(1, 100_000),
                        Arbitraries.integers().between(1, 9))
                .as((bits, hashes) -> Plan.classic(KeyType.LONG, bits, hashes));
        return Combinators.combine(Arbitraries.oneOf(lines, classic), Arbitraries.longs())
                .as(Plan::withSeed);
    }

    @Property(tries = 150, seed = "20270102")
    void messagesInAnyOrderAndRepeatedGiveTheLibrarysBits(
            @ForAll("plans") Plan plan,
            @ForAll @IntRange(min = 6, max = 18) int shardShift,
            @ForAll @IntRange(max = 3000) int keys,
            @ForAll boolean mayHold)
            throws IOException {
        Shards shards = new Shards(plan.layout(), 1 << shardShift);
        List<Tuple2<Integer, byte[]>> messages = route(plan, shards, LongStream.range(0, keys / 2), mayHold);
        // A speculative twin of the second task, which also made the other choice of form.
        messages.addAll(route(plan, shards, LongStream.range(keys / 2, keys), mayHold));
        messages.addAll(route(plan, shards, LongStream.range(keys / 2, keys), !mayHold));
        Collections.shuffle(messages, new Random(keys));

        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int shard = 0; shard < shards.count(); shard++) {
            int addressee = shard;
            body.write(Router.assemble(
                    shards,
                    shard,
                    messages.stream()
                            .filter(message -> message._1() % shards.count() == addressee)
                            .iterator()));
        }

        assertThat(body.toByteArray()).isEqualTo(bodyOfOneThread(plan, keys));
    }

    private static byte[] bodyOfOneThread(FilterSpec spec, int keys) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            LongStream.range(0, keys).forEach(filter::add);
            filter.writeTo(file);
        }
        return Arrays.copyOfRange(
                file.toByteArray(), FormatDescriptor.HEADER_BYTES, file.size() - FormatDescriptor.SEAL_BYTES);
    }

    @Property(tries = 100, seed = "20270102")
    void aTaskSendsItsTouchesOrSomethingSmaller(@ForAll("plans") Plan plan, @ForAll @IntRange(max = 3000) int keys) {
        Shards shards = new Shards(plan.layout(), 1024);
        long touchBytes = (long) keys * plan.linesPerKey() * Long.BYTES;

        assertThat(bytesIn(route(plan, shards, LongStream.range(0, keys), false)))
                .isEqualTo(touchBytes);
        assertThat(bytesIn(route(plan, shards, LongStream.range(0, keys), true)))
                .isLessThanOrEqualTo(Math.min(touchBytes, plan.sizeInBytes()));
    }

    /** Each sixteenth expects 12,500 touches or more, so 5% is over five standard deviations. */
    @Example
    void touchesSpreadOverAFilterForAHundredBillionKeys() {
        Plan plan = Plan.forRate(KeyType.LONG, 100_000_000_000L, 1e-4);
        Shards shards = new Shards(plan.layout(), 32 << 20);
        long[] touches = new long[16];

        for (Tuple2<Integer, byte[]> message : route(plan, shards, LongStream.range(0, 100_000), false)) {
            touches[message._1() * 16 / shards.count()] += message._2().length / Long.BYTES;
        }

        long even = 100_000L * plan.linesPerKey() / 16;
        assertThat(LongStream.of(touches).boxed())
                .allSatisfy(count -> assertThat(count).isBetween(even * 95 / 100, even * 105 / 100));
    }
}
