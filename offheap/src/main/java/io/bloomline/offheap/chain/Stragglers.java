package io.bloomline.offheap.chain;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose adds were in flight when a generation was retired, each with one prize. Such a key can be completed
 * twice, in the old head and in the new, and the prize picks the winner. The list is nearly always empty or very short.
 */
final class Stragglers {
    static final Stragglers NONE = new Stragglers(new long[0], new AtomicBoolean[0]);

    private final long[] tokens;
    private final AtomicBoolean[] claimed;

    private Stragglers(long[] tokens, AtomicBoolean[] claimed) {
        this.tokens = tokens;
        this.claimed = claimed;
    }

    /** A hash as a non-zero token. */
    static long tokenOf(long hash) {
        return hash | 1;
    }

    /** Lists the next retirement's stragglers. A key that is still in flight keeps its prize. */
    Stragglers followedBy(long[] inFlight) {
        AtomicBoolean[] prizes = new AtomicBoolean[inFlight.length];
        for (int i = 0; i < inFlight.length; i++) {
            AtomicBoolean earlier = prizeOf(inFlight[i]);
            prizes[i] = earlier != null ? earlier : new AtomicBoolean();
        }
        return new Stragglers(inFlight, prizes);
    }

    /** Whether an add that completed this key is its winner. */
    boolean claim(long hash) {
        AtomicBoolean prize = prizeOf(tokenOf(hash));
        return prize == null || !prize.getAndSet(true);
    }

    private @Nullable AtomicBoolean prizeOf(long token) {
        for (int i = 0; i < tokens.length; i++) {
            if (tokens[i] == token) {
                return claimed[i];
            }
        }
        return null;
    }
}
