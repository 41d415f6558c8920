package io.bloomline.bench.library;

import static io.bloomline.bench.library.CallerHash.hash;

import io.bloomline.bench.keys.KeyMaker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;

/** Parquet's split block filter. Made from an array, it is neither rounded to a power of two nor capped at 128 MiB. */
final class ParquetAdapter extends Adapter<BlockSplitBloomFilter> implements Tiling<BlockSplitBloomFilter> {
    ParquetAdapter(Sizing sizing) {
        super(sizing.calibrated(Map.of(1e-2, 10.5, 1e-3, 17.0, 1e-6, 64.6)));
    }

    @Override
    BlockSplitBloomFilter create() {
        return new BlockSplitBloomFilter(new byte[Math.multiplyExact(sizing.words(), Long.BYTES)]);
    }

    @Override
    Calls<BlockSplitBloomFilter, ?> calls() {
        return switch (sizing.form()) {
            case LONG ->
                Calls.ofSilent(
                        KeyMaker.LONGS, (f, k, i) -> f.insertHash(f.hash(k[i])), (f, k, i) -> f.findHash(f.hash(k[i])));
            case BYTES ->
                Calls.ofSilent(
                        KeyMaker.BYTES, (f, k, i) -> f.insertHash(hash(k[i])), (f, k, i) -> f.findHash(hash(k[i])));
            default ->
                Calls.ofSilent(
                        sizing.form().strings(),
                        (f, k, i) -> f.insertHash(hash(k[i])),
                        (f, k, i) -> f.findHash(hash(k[i])));
        };
    }

    @Override
    public BlockSplitBloomFilter tile(BlockSplitBloomFilter sample) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sample.writeTo(bytes);
        return new BlockSplitBloomFilter(Tiling.bytes(bytes.toByteArray(), 0, sizing.words()));
    }
}
