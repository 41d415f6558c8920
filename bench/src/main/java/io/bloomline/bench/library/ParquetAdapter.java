package io.bloomline.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;

/** Parquet's split block filter. Made from an array, it is neither rounded to a power of two nor capped at 128 MiB. */
final class ParquetAdapter implements Tiling<BlockSplitBloomFilter> {
    private static final XxHash HASH = new XxHash();

    @Override
    public BlockSplitBloomFilter create(Sizing sizing) {
        return new BlockSplitBloomFilter(new byte[Math.multiplyExact(sizing.words(), Long.BYTES)]);
    }

    @Override
    public Calls<BlockSplitBloomFilter, ?> calls(Form form) {
        return switch (form) {
            case LONG ->
                Calls.of(KeyMaker.LONGS, (f, k, i) -> add(f, f.hash(k[i])), (f, k, i) -> f.findHash(f.hash(k[i])));
            case STRING ->
                Calls.of(
                        KeyMaker.STRINGS,
                        (f, k, i) -> add(f, HASH.hashBytes(k[i].getBytes(UTF_8))),
                        (f, k, i) -> f.findHash(HASH.hashBytes(k[i].getBytes(UTF_8))));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> add(f, HASH.hashBytes(k[i])),
                        (f, k, i) -> f.findHash(HASH.hashBytes(k[i])));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public BlockSplitBloomFilter tile(BlockSplitBloomFilter sample, Sizing sizing) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return new BlockSplitBloomFilter(Tiles.bytes(bytes.toByteArray(), 0, sizing.words()));
    }

    private static boolean add(BlockSplitBloomFilter filter, long hash) {
        filter.insertHash(hash);
        return true;
    }
}
