package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomline.FilterSpec;
import io.bloomline.KeyHasher;
import io.bloomline.KeyType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterPiecesTest {
    private static final FilterSpec SPEC = FilterSpec.ofLongs(3000, 0.01);

    private record Parcel(byte[] bytes, int piece) {}

    private static List<Parcel> route(FilterSpec spec, FilterPieces pieces, LongStream keys, boolean mayHold) {
        List<Parcel> parcels = new ArrayList<>();
        KeyHasher hasher = spec.hasher();
        FilterPieces.Router router = pieces.newRouter(mayHold, (bytes, piece) -> parcels.add(new Parcel(bytes, piece)));
        keys.forEach(key -> router.add(hasher.hash(key)));
        router.flush();
        return parcels;
    }

    private static List<byte[]> build(FilterPieces pieces, List<Parcel> parcels) {
        return IntStream.range(0, pieces.count())
                .mapToObj(piece -> pieces.build(
                        piece,
                        parcels.stream()
                                .filter(parcel -> parcel.piece == piece)
                                .map(Parcel::bytes)
                                .iterator()))
                .toList();
    }

    private static byte[] fileOfOneThread(FilterSpec spec, int keys) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BloomFilter filter = BloomFilter.allocate(spec)) {
            LongStream.range(0, keys).forEach(filter::add);
            filter.writeTo(file);
        }
        return file.toByteArray();
    }

    @Provide
    Arbitrary<FilterSpec> specs() {
        Arbitrary<FilterSpec> planned = Combinators.combine(
                        Arbitraries.longs().between(1, 3000), Arbitraries.of(0.5, 1e-2, 1e-4, 1e-9, 1e-14))
                .as(FilterSpec::ofLongs);
        Arbitrary<FilterSpec> classic = Combinators.combine(
                        Arbitraries.longs().between(1, 100_000),
                        Arbitraries.integers().between(1, 9))
                .as((bits, hashes) -> FilterSpec.classic(KeyType.LONG, bits, hashes));
        return Combinators.combine(
                        Arbitraries.oneOf(planned, planned.map(FilterSpec::fast), classic), Arbitraries.longs())
                .as(FilterSpec::withSeed);
    }

    @Property(tries = 150, seed = "20270102")
    void parcelsInAnyOrderAndRepeatedGiveTheFileOfOneThread(
            @ForAll("specs") FilterSpec spec,
            @ForAll @IntRange(min = 6, max = 18) int pieceShift,
            @ForAll @IntRange(max = 3000) int keys,
            @ForAll boolean mayHold)
            throws IOException {
        FilterPieces pieces = FilterPieces.of(spec, (1 << pieceShift) + 5);
        List<Parcel> parcels = route(spec, pieces, LongStream.range(0, keys / 2), mayHold);
        // The second half is routed twice, once in each form.
        parcels.addAll(route(spec, pieces, LongStream.range(keys / 2, keys), mayHold));
        parcels.addAll(route(spec, pieces, LongStream.range(keys / 2, keys), !mayHold));
        Collections.shuffle(parcels, new Random(keys));

        ByteArrayOutputStream file = new ByteArrayOutputStream();
        pieces.writeTo(build(pieces, parcels).iterator(), file);

        assertThat(file.toByteArray()).isEqualTo(fileOfOneThread(spec, keys));
    }

    @Property(tries = 100, seed = "20270102")
    void aRouterSendsNineBytesALineOrSomethingSmaller(
            @ForAll("specs") FilterSpec spec, @ForAll @IntRange(max = 3000) int keys) {
        FilterPieces pieces = FilterPieces.of(spec, 1024);
        long stepBytes = 9L * keys * spec.linesPerKey();

        assertThat(payloadOf(route(spec, pieces, LongStream.range(0, keys), false)))
                .isEqualTo(stepBytes);
        assertThat(payloadOf(route(spec, pieces, LongStream.range(0, keys), true)))
                .isLessThanOrEqualTo(Math.min(stepBytes, spec.sizeInBytes()));
    }

    /** Leaves out each parcel's label. */
    private static long payloadOf(List<Parcel> parcels) {
        return parcels.stream()
                .mapToLong(parcel -> parcel.bytes.length - Integer.BYTES)
                .sum();
    }

    /** Each sixteenth expects 12,500 lines or more, so 5% is over five standard deviations. */
    @Test
    void parcelsSpreadOverAFilterForAHundredBillionKeys() {
        FilterSpec spec = FilterSpec.ofLongs(100_000_000_000L, 1e-4);
        FilterPieces pieces = FilterPieces.of(spec, 32 << 20);
        long[] bytes = new long[16];

        for (Parcel parcel : route(spec, pieces, LongStream.range(0, 100_000), false)) {
            bytes[parcel.piece * 16 / pieces.count()] += payloadOf(List.of(parcel));
        }

        long even = 9 * 100_000L * spec.linesPerKey() / 16;
        assertThat(LongStream.of(bytes).boxed())
                .allSatisfy(count -> assertThat(count).isBetween(even * 95 / 100, even * 105 / 100));
    }

    @Test
    void piecesBecomeAFileOrAFilter(@TempDir Path directory) throws IOException {
        FilterPieces pieces = FilterPieces.of(SPEC, 1024);
        List<byte[]> built = build(pieces, route(SPEC, pieces, LongStream.range(0, 3000), false));

        pieces.save(built.iterator(), directory.resolve("saved"));
        try (BloomFilter filter = pieces.toFilter(built.iterator())) {
            filter.save(directory.resolve("joined"));
        }

        assertThat(directory.resolve("saved")).hasBinaryContent(fileOfOneThread(SPEC, 3000));
        assertThat(directory.resolve("joined")).hasBinaryContent(fileOfOneThread(SPEC, 3000));
    }

    @Test
    void piecesThatAreMissingOrOutOfOrderLeaveTheOldFile(@TempDir Path directory) throws IOException {
        Path file = Files.write(directory.resolve("kept"), fileOfOneThread(SPEC, 10));
        FilterPieces pieces = FilterPieces.of(SPEC, 1024);
        List<byte[]> built = build(pieces, List.of());
        List<byte[]> swapped = new ArrayList<>(built);
        Collections.swap(swapped, 0, 1);
        List<byte[]> tooMany = new ArrayList<>(built);
        tooMany.add(built.get(0));

        for (List<byte[]> wrong : List.of(built.subList(0, 2), swapped, tooMany)) {
            assertThatIllegalArgumentException().isThrownBy(() -> pieces.save(wrong.iterator(), file));
            assertThatIllegalArgumentException().isThrownBy(() -> pieces.toFilter(wrong.iterator()));
        }

        assertThat(file).hasBinaryContent(fileOfOneThread(SPEC, 10));
    }

    @Test
    void aParcelForAnotherPieceOrAnotherFilterIsRefused() {
        FilterPieces pieces = FilterPieces.of(SPEC, 1024);
        Parcel parcel = route(SPEC, pieces, LongStream.of(1), false).get(0);
        List<byte[]> bytes = List.of(parcel.bytes);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pieces.build((parcel.piece + 1) % pieces.count(), bytes.iterator()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterPieces.of(SPEC.withSeed(1), 1024).build(parcel.piece, bytes.iterator()));
    }
}
