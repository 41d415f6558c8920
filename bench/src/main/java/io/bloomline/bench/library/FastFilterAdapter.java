package io.bloomline.bench.library;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.KeyMaker;
import org.fastfilter.bloom.BlockedBloom;

/** FastFilter's BlockedBloom, which takes only long keys. */
final class FastFilterAdapter implements Adapter<BlockedBloom> {
    @Override
    public BlockedBloom create(Sizing sizing) {
        // The only public factory takes the keys and whole bits for each. One key with all the bits gives any size.
        return BlockedBloom.construct(new long[1], sizing.intBits());
    }

    @Override
    public long bits(BlockedBloom filter, Sizing sizing) {
        return filter.getBitCount();
    }

    @Override
    public Calls<BlockedBloom, ?> calls(Form form) {
        return switch (form) {
            case LONG -> Calls.of(KeyMaker.LONGS, (f, k, i) -> add(f, k[i]), (f, k, i) -> f.mayContain(k[i]));
            case STRING ->
                Calls.of(
                        KeyMaker.STRINGS,
                        (f, k, i) -> add(f, CallerHash.of(k[i])),
                        (f, k, i) -> f.mayContain(CallerHash.of(k[i])));
            case BYTES ->
                Calls.of(
                        KeyMaker.BYTES,
                        (f, k, i) -> add(f, CallerHash.of(k[i])),
                        (f, k, i) -> f.mayContain(CallerHash.of(k[i])));
            default -> throw OutOfReach.of(form);
        };
    }

    @Override
    public Calls<BlockedBloom, ?> fillerCalls(Form form) {
        return calls(Form.LONG);
    }

    private static boolean add(BlockedBloom filter, long key) {
        filter.add(key);
        return true;
    }
}
