package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WrappedFilterTest {
    private static final int HELD = 1000;
    private static final FilterSpec SPEC = FilterSpec.ofLongs(HELD, 0.01);
    private static final long[] KEYS = LongStream.range(0, 5 * HELD).toArray();

    static List<FilterSpec> layouts() {
        FilterSpec severalLines = FilterSpec.ofLongs(HELD, 1e-9);
        return List.of(SPEC, SPEC.fast(), severalLines, severalLines.fast(), FilterSpec.classic(KeyType.LONG, 9001, 5));
    }

    private static BloomFilter filled(FilterSpec spec) {
        BloomFilter filter = BloomFilter.allocate(spec);
        filter.addAll(KEYS, 0, HELD, null);
        return filter;
    }

    /** The saved filter at an offset, with other bytes on both sides. */
    private static byte[] embed(MembershipFilter filter, int offset, int after) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(new byte[offset]);
        filter.writeTo(out);
        out.write(new byte[after]);
        return out.toByteArray();
    }

    private static byte[] saved() throws IOException {
        try (BloomFilter filter = filled(SPEC)) {
            return embed(filter, 0, 0);
        }
    }

    private static List<DirectBuffer> buffersOf(byte[] bytes) {
        int length = bytes.length;
        ExpandableArrayBuffer expandable = new ExpandableArrayBuffer();
        expandable.putBytes(0, bytes);
        ByteBuffer heap = ByteBuffer.allocate(length + 5).put(5, bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(length + 5).put(5, bytes);
        return List.of(
                new UnsafeBuffer(bytes),
                expandable,
                new UnsafeBuffer(heap.slice(2, length + 3).asReadOnlyBuffer(), 3, length),
                new UnsafeBuffer(direct.asReadOnlyBuffer().limit(1), 5, length));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void itAnswersAsTheOriginalAtAnyOffsetOfAnyBuffer(FilterSpec spec) throws IOException {
        try (BloomFilter original = filled(spec)) {
            boolean[] expected = new boolean[KEYS.length];
            int hits = original.mightContainAll(KEYS, 0, KEYS.length, expected);
            for (int offset : new int[] {0, 1, 7, 64}) {
                for (DirectBuffer buffer : buffersOf(embed(original, offset, offset % 3))) {
                    MembershipQuery wrapped = Filters.wrap(buffer, offset);
                    boolean[] found = new boolean[KEYS.length];
                    assertThat(wrapped.mightContainAll(KEYS, 0, KEYS.length, found))
                            .isEqualTo(hits);
                    assertThat(found).isEqualTo(expected);
                    assertThat(Arrays.stream(KEYS).filter(key -> wrapped.mightContain(key) != expected[(int) key]))
                            .isEmpty();
                    assertThat(wrapped.spec()).isEqualTo(spec);
                    assertThat(wrapped.stats()).isEqualTo(original.stats());
                }
            }
        }
    }

    @Test
    void oneKeyServesFiltersOfAnySizeWithNoGarbage() throws IOException {
        MembershipQuery[] filters = new MembershipQuery[8];
        for (int i = 0; i < filters.length; i++) {
            try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(10 << i / 2, 1e-9))) {
                filter.add(filter.newKey().put("segment").put(i));
                filters[i] = Filters.wrap(buffersOf(embed(filter, 3, 0)).get(i % 4), 3);
            }
        }
        Key key = filters[0].newKey();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long leastGarbage = Long.MAX_VALUE;
        for (int held = 0; held < filters.length; held++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            key.clear().put("segment").put(held);
            int found = 0;
            for (int i = 0; i < filters.length; i++) {
                found |= filters[i].mightContain(key) ? 1 << i : 0;
            }
            leastGarbage = Math.min(leastGarbage, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(found).isEqualTo(1 << held);
        }
        assertThat(leastGarbage).isZero();
    }

    @Test
    void itReadsTheCallersBytesAndLeavesThemAlone() throws IOException {
        byte[] bytes = saved();
        UnsafeBuffer flyweight = new UnsafeBuffer(bytes);
        MembershipQuery wrapped = Filters.wrap(flyweight, 0);
        flyweight.wrap(new byte[1]);
        assertThat(wrapped.mightContain(1)).isTrue();

        MembershipQuery closed = Filters.wrap(new UnsafeBuffer(bytes), 0);
        closed.close();
        assertThatIllegalStateException().isThrownBy(() -> closed.mightContain(1));
        assertThatIllegalStateException().isThrownBy(closed::stats);
        assertThat(bytes).isEqualTo(saved());

        Arrays.fill(bytes, (byte) 0);
        assertThat(wrapped.mightContain(1)).as("no copy was made").isFalse();
    }

    @Test
    void damageIsRefusedUnlessTheCallerOptsOutOfVerifying() throws IOException {
        byte[] bytes = saved();
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] ^= 1;
            for (DirectBuffer buffer : buffersOf(bytes)) {
                assertRefused(() -> Filters.wrap(buffer, 0), "offset 0");
            }
            bytes[at] ^= 1;
        }
        bytes[bytes.length / 2] ^= 1;
        assertThat(Filters.wrapUnverified(new UnsafeBuffer(bytes), 0).spec()).isEqualTo(SPEC);
        bytes[20] ^= 1;
        assertRefused(() -> Filters.wrapUnverified(new UnsafeBuffer(bytes), 0), "header");
    }

    @Test
    void whatIsNotAWholePlainFilterIsRefused() throws IOException {
        byte[] bytes = saved();
        for (int length : new int[] {9, 128, bytes.length - 1}) {
            assertRefused(() -> Filters.wrapUnverified(new UnsafeBuffer(bytes, 0, length), 0), "cut short");
        }
        byte[] halfWritten = Arrays.copyOf(Arrays.copyOf(bytes, 500), bytes.length);
        assertRefused(() -> Filters.wrapUnverified(new UnsafeBuffer(halfWritten), 0), "no seal");
        assertRefused(() -> Filters.wrap(new UnsafeBuffer(bytes), 1), "not a Bloomline filter");
        for (int offset : new int[] {-1, bytes.length + 1}) {
            assertThatThrownBy(() -> Filters.wrap(new UnsafeBuffer(bytes), offset))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
        try (MembershipFilter counting = CountingBloomFilter.allocate(SPEC)) {
            assertRefused(() -> Filters.wrap(new UnsafeBuffer(embed(counting, 0, 0)), 0), "counting");
        }
    }

    @Test
    void anUnsealedFilterSaysSo(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("open.bloom");
        try (BloomFilter writer = BloomFilter.openOrCreate(file, SPEC)) {
            writer.add(1);
            MembershipQuery wrapped = Filters.wrap(new UnsafeBuffer(Files.readAllBytes(file)), 0);
            assertThat(wrapped.openedUnsealed()).isTrue();
            assertThat(wrapped.mightContain(1)).isTrue();
        }
    }

    /** By reflection, since the tests are compiled for Java 17. */
    @Test
    @EnabledForJreRange(minVersion = 22)
    void aBufferWhoseArenaWasClosedThrows() throws Exception {
        Class<?> arenaType = Class.forName("java.lang.foreign.Arena");
        byte[] bytes = saved();
        UnsafeBuffer buffer;
        MembershipQuery wrapped;
        try (AutoCloseable arena =
                (AutoCloseable) arenaType.getMethod("ofShared").invoke(null)) {
            Method allocate = arenaType.getMethod("allocate", long.class);
            Object segment = allocate.invoke(arena, bytes.length);
            ByteBuffer view = (ByteBuffer)
                    allocate.getReturnType().getMethod("asByteBuffer").invoke(segment);
            buffer = new UnsafeBuffer(view.put(0, bytes).slice());
            wrapped = Filters.wrap(buffer, 0);
            assertThat(wrapped.mightContain(1)).isTrue();
        }
        assertThatIllegalStateException().isThrownBy(() -> wrapped.mightContain(1));
        assertThatIllegalStateException().isThrownBy(() -> Filters.wrap(buffer, 0));
    }

    private static void assertRefused(ThrowingCallable call, String cause) {
        assertThatThrownBy(call).isInstanceOf(FilterFormatException.class).hasMessageContaining(cause);
    }
}
