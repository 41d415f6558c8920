package io.bloomline.interop;

import static io.bloomline.interop.Peers.bytesOf;
import static io.bloomline.interop.Peers.streamOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.FilterFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.spark.util.sketch.BloomFilter.Version;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedFileTest {
    enum Sample {
        GUAVA(ForeignFormat.GUAVA, 9600, 7),
        SPARK_1(ForeignFormat.SPARK, 6400, 4),
        SPARK_2(ForeignFormat.SPARK, 6400, 4),
        DCSO(ForeignFormat.DCSO, 9585, 7),
        GZIPPED_DCSO(ForeignFormat.DCSO, 9352, 5);

        final ForeignDescription description;

        Sample(ForeignFormat format, long bits, int hashes) {
            description = new ForeignDescription(format, bits, hashes);
        }

        byte[] bytes() throws IOException {
            return switch (this) {
                case GUAVA -> bytesOf(BloomFilter.create(Funnels.byteArrayFunnel(), 1000, 0.01));
                case SPARK_1 -> bytesOf(org.apache.spark.util.sketch.BloomFilter.create(Version.V1, 1000, 6400, 0));
                case SPARK_2 -> bytesOf(org.apache.spark.util.sketch.BloomFilter.create(Version.V2, 1000, 6400, 0));
                case DCSO -> Files.readAllBytes(Peers.DCSO.resolve("plain.bloom"));
                case GZIPPED_DCSO -> Files.readAllBytes(Peers.DCSO.resolve("gzipped.bloom"));
            };
        }

        MembershipQuery read(byte[] bytes) throws IOException {
            InputStream in = streamOf(bytes);
            return switch (description.format()) {
                case GUAVA -> ForeignFilters.readGuava(in, GuavaKeys.BYTES);
                case SPARK -> ForeignFilters.readSpark(in, KeyType.BYTES);
                case DCSO -> ForeignFilters.readDcso(in);
            };
        }
    }

    private static void assertRefused(ThrowingCallable call, String... cause) {
        assertThatThrownBy(call).isInstanceOf(FilterFormatException.class).hasMessageContainingAll(cause);
    }

    /** With no checksum, some damage reads as another valid filter. That one must stay within the bytes that came. */
    @Property(tries = 3000, seed = "16")
    void anyDamageToAHeaderIsRefusedOrHarmless(
            @ForAll Sample sample, @ForAll @IntRange(max = 47) int at, @ForAll @Size(min = 1, max = 9) List<Byte> junk)
            throws IOException {
        byte[] bytes = sample.bytes();
        for (int i = 0; i < junk.size(); i++) {
            bytes[at + i] = junk.get(i);
        }
        try (MembershipQuery filter = sample.read(bytes)) {
            for (int key = 0; key < 20; key++) {
                filter.mightContain("key " + key);
            }
            assertThat(filter.stats().sizeInBytes()).isLessThan(bytes.length);
            assertThat(filter.stats().falsePositiveRate()).isBetween(0.0, 1.0);
        } catch (FilterFormatException e) {
            assertThat(e).hasMessageStartingWith("cannot read the stream: it");
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyTruncationIsRefused(Sample sample) throws IOException {
        byte[] whole = sample.bytes();
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertRefused(() -> sample.read(part), length < Integer.BYTES ? "cannot read" : "cut short");
        }
    }

    @Test
    void anImpossibleHeaderIsRefusedByName() throws IOException {
        assertRefused(() -> Sample.DCSO.read(dcsoWith(24, Long.MIN_VALUE)), "damaged", "hashes");
        assertRefused(() -> Sample.DCSO.read(dcsoWith(32, 0)), "damaged", "0 bits");
        // No machine has these 4 TiB, so an allocation on the header's word would throw another exception.
        assertRefused(() -> Sample.DCSO.read(dcsoWith(32, 1L << 45)), "cut short");
        byte[] spark = Sample.SPARK_2.bytes();
        ByteBuffer.wrap(spark).putInt(4, Integer.MAX_VALUE);
        assertRefused(() -> Sample.SPARK_2.read(spark), "damaged", "hashes");
        byte[] guava = Sample.GUAVA.bytes();
        ByteBuffer.wrap(guava).putInt(2, -1);
        assertRefused(() -> Sample.GUAVA.read(guava), "damaged", "-1 words");
    }

    private static byte[] dcsoWith(int at, long value) throws IOException {
        return ByteBuffer.wrap(Sample.DCSO.bytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(at, value)
                .array();
    }

    @Test
    void gzipNoticesDamagedBits() throws IOException {
        byte[] bytes = Sample.GZIPPED_DCSO.bytes();
        bytes[bytes.length / 2] ^= 1;
        assertRefused(() -> Sample.GZIPPED_DCSO.read(bytes), "gzip");
    }

    @ParameterizedTest
    @EnumSource
    void aFormatIsToldFromTheOthers(Sample sample, @TempDir Path folder) throws IOException {
        assertThat(ForeignFilters.describe(Files.write(folder.resolve("f"), sample.bytes())))
                .contains(sample.description);
        assertThat(ForeignFilters.describe(streamOf(sample.bytes()))).contains(sample.description);
        for (Sample other : Sample.values()) {
            if (other.description.format() != sample.description.format()) {
                assertRefused(() -> other.read(sample.bytes()), "not a " + other.description.format());
            }
        }
    }

    @Test
    void aFileMustHaveTheLengthInItsHeader(@TempDir Path folder) throws IOException {
        byte[] whole = Sample.GUAVA.bytes();
        Path file = Files.write(folder.resolve("f"), Arrays.copyOf(whole, whole.length + 8));
        assertRefused(() -> ForeignFilters.readGuava(file, GuavaKeys.BYTES), file.toString(), "longer than");
        assertRefused(() -> ForeignFilters.describe(file), "longer than");
        Files.write(file, Arrays.copyOf(whole, whole.length - 1));
        assertRefused(() -> ForeignFilters.describe(file), "cut short");
    }

    @Test
    void otherFilesAreNotTakenForAFormat(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("f");
        assertThat(ForeignFilters.describe(Files.writeString(file, ""))).isEmpty();
        try (var own = io.bloomline.offheap.BloomFilter.allocate(FilterSpec.ofLongs(10, 0.01))) {
            own.save(file);
        }
        assertThat(ForeignFilters.describe(file)).isEmpty();
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
            out.writeObject(BloomFilter.create(Funnels.longFunnel(), 10));
        }
        assertRefused(() -> ForeignFilters.readGuava(file, GuavaKeys.LONG), "Java serialization", "writeTo");
    }
}
