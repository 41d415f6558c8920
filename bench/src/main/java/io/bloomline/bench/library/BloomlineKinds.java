package io.bloomline.bench.library;

import io.bloomline.HashAlgorithm;
import io.bloomline.MembershipFilter;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.agrona.concurrent.CachedEpochClock;
import org.agrona.concurrent.EpochClock;

/** How each kind of Bloomline filter is made and renewed. */
final class BloomlineKinds {
    private BloomlineKinds() {}

    static class Plain extends BloomlineAdapter<BloomFilter> {
        @Override
        public BloomFilter create(Sizing sizing) {
            return BloomFilter.allocate(spec(sizing));
        }

        @Override
        public BloomFilter renew(BloomFilter used, Sizing sizing) {
            used.clear();
            return used;
        }

        @Override
        public BloomFilter copy(BloomFilter original, BloomFilter spare) {
            spare.clear();
            spare.unionWith(original);
            return spare;
        }

        @Override
        public boolean fillsInParallel() {
            return true;
        }
    }

    static final class CityHashed extends Plain {
        @Override
        public BloomFilter create(Sizing sizing) {
            return BloomFilter.allocate(spec(sizing).withHash(HashAlgorithm.CITY_64));
        }
    }

    static final class Mapped extends Plain {
        @Override
        public BloomFilter create(Sizing sizing) {
            try {
                return BloomFilter.openOrCreate(Scratch.newFile(), spec(sizing));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A kind that cannot be cleared, and so is replaced. */
    static final class Replaced extends BloomlineAdapter<MembershipFilter> {
        private final Function<Sizing, MembershipFilter> allocate;

        private Replaced(Function<Sizing, MembershipFilter> allocate) {
            this.allocate = allocate;
        }

        static Replaced counting() {
            return new Replaced(sizing -> CountingBloomFilter.allocate(spec(sizing)));
        }

        static Replaced growing(int growth) {
            return new Replaced(sizing -> GrowingBloomFilter.allocate(spec(sizing.withKeys(sizing.keys() / growth))));
        }

        @Override
        public MembershipFilter create(Sizing sizing) {
            return allocate.apply(sizing);
        }

        @Override
        public MembershipFilter renew(MembershipFilter used, Sizing sizing) {
            used.close();
            return create(sizing);
        }
    }

    /** Time moves with the adds, a window for each planned load, so generations rotate as under even traffic. */
    static final class Windowed extends BloomlineAdapter<WindowedBloomFilter> {
        /** So long that the real time which a measurement takes does not age the keys. */
        private static final Duration WINDOW = Duration.ofDays(1);

        private final CachedEpochClock trafficTime = new CachedEpochClock();
        private final AtomicLong trafficMillis = new AtomicLong();
        private final EpochClock clock;

        Windowed(boolean readsSystemClock) {
            clock = readsSystemClock ? () -> System.currentTimeMillis() + trafficTime.time() : trafficTime;
        }

        @Override
        public WindowedBloomFilter create(Sizing sizing) {
            return WindowedBloomFilter.allocate(spec(sizing), WINDOW, clock);
        }

        @Override
        public WindowedBloomFilter renew(WindowedBloomFilter used, Sizing sizing) {
            return used;
        }

        @Override
        public long leadingKeys(Sizing sizing) {
            return sizing.keys() / 8;
        }

        @Override
        public void beforeAdding(int keys, Sizing sizing) {
            trafficTime.update(trafficMillis.addAndGet(WINDOW.toMillis() * keys / sizing.keys()));
        }
    }
}
