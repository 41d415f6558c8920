package io.bloomline.bench.library;

import static io.bloomline.bench.library.CallerHash.hash;

import io.bloomline.bench.keys.KeyMaker;
import java.util.Map;
import org.fastfilter.bloom.BlockedBloom;

/** FastFilter's BlockedBloom, which takes only long keys. */
final class FastFilterAdapter extends Adapter<BlockedBloom> {
    FastFilterAdapter(Sizing sizing) {
        super(sizing.calibrated(Map.of(1e-2, 10.9, 1e-3, 22.1)));
    }

    @Override
    BlockedBloom create() {
        // The only public factory takes the keys and whole bits for each. One key with all the bits gives any size.
        return BlockedBloom.construct(new long[1], sizing.intBits());
    }

    @Override
    Calls<BlockedBloom, ?> calls() {
        return switch (sizing.form()) {
            case LONG -> fillerCalls();
            case BYTES ->
                Calls.ofSilent(KeyMaker.BYTES, (f, k, i) -> f.add(hash(k[i])), (f, k, i) -> f.mayContain(hash(k[i])));
            default ->
                Calls.ofSilent(
                        sizing.form().strings(), (f, k, i) -> f.add(hash(k[i])), (f, k, i) -> f.mayContain(hash(k[i])));
        };
    }

    @Override
    Calls<BlockedBloom, ?> fillerCalls() {
        return Calls.ofSilent(KeyMaker.LONGS, (f, k, i) -> f.add(k[i]), (f, k, i) -> f.mayContain(k[i]));
    }
}
