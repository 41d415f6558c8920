package io.bloomline.stress.subject;

import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.stress.contract.EventTime;
import io.bloomline.stress.contract.Target;
import io.bloomline.stress.twin.BrokenBits;
import io.bloomline.stress.twin.BrokenChain;
import io.bloomline.stress.twin.BrokenCounters;
import io.bloomline.stress.twin.BrokenRewind;
import io.bloomline.stress.twin.BrokenWriter;
import java.util.function.Supplier;

/** The filters that hazards run on: first the real ones, then the twins. Each forked JVM is told to use one. */
public enum Subject {
    LINE(() -> new RealTarget(BloomFilter.allocate(RealTargets.ONE_LINE))),
    SLICED(() -> new RealTarget(BloomFilter.allocate(RealTargets.SLICED))),
    WORD(() -> new RealTarget(BloomFilter.allocate(RealTargets.ONE_WORD))),
    SLICED_WORDS(() -> new RealTarget(BloomFilter.allocate(RealTargets.SLICED_WORDS))),
    SINGLE_WRITER(() -> new RealTarget(BloomFilter.allocateSingleWriter(RealTargets.ONE_WORD))),
    SINGLE_WRITER_LINES(() -> new RealTarget(BloomFilter.allocateSingleWriter(RealTargets.ONE_LINE))),
    PAGES_OF_LINES(() -> new RealTarget(BloomFilter.allocate(RealTargets.PAGES_OF_LINES))),
    PAGES_OF_WORDS(() -> new RealTarget(BloomFilter.allocate(RealTargets.PAGES_OF_WORDS))),
    PAGES_OF_COUNTERS(() -> new RealTarget(CountingBloomFilter.allocate(RealTargets.PAGES_OF_COUNTERS))),
    CLASSIC(() -> new RealTarget(BloomFilter.allocate(RealTargets.CLASSIC))),
    COUNTING(() -> new RealTarget(CountingBloomFilter.allocate(RealTargets.LINE_OF_COUNTERS))),
    SLICED_COUNTING(() -> new RealTarget(CountingBloomFilter.allocate(RealTargets.SLICED))),
    MAPPED(RealTargets::mapped),
    GROWING(RealTargets::growing),
    LINE_WINDOW(() -> PooledWindow.take(RealTargets.LINE_A_GENERATION, true)),
    SMALL_WINDOW(() -> PooledWindow.take(RealTargets.SLICED, true)),
    WIDE_WINDOW(() -> PooledWindow.take(RealTargets.MANY_PAGES, true)),
    UNRENEWED_WINDOW(() -> PooledWindow.take(RealTargets.MANY_PAGES.fast(), false)),
    READ_ONLY_WINDOW(() -> PooledWindow.takeMapped(RealTargets.SLICED.fast())),

    REMEMBERS_MISSES(() -> new BrokenBits(BrokenBits.Flaw.REMEMBERS_MISSES)),
    PLAIN_STORES(() -> new BrokenBits(BrokenBits.Flaw.PLAIN_STORES)),
    ANY_CHANGE_WINS(() -> new BrokenBits(BrokenBits.Flaw.ANY_CHANGE_WINS)),
    BATCH_ASKS_FIRST(() -> new BrokenBits(BrokenBits.Flaw.BATCH_ASKS_FIRST)),
    TAKES_WORD_OUT(() -> new BrokenBits(BrokenBits.Flaw.TAKES_WORD_OUT)),
    SKIPS_LAST_CHECK(() -> new BrokenBits(BrokenBits.Flaw.SKIPS_LAST_CHECK)),
    PLAIN_UNION(() -> new BrokenBits(BrokenBits.Flaw.PLAIN_UNION)),
    SEALS_AT_ONCE(() -> new BrokenBits(BrokenBits.Flaw.SEALS_AT_ONCE)),
    TAKES_ROLE_UNGUARDED(() -> new BrokenWriter(BrokenWriter.Flaw.TAKES_ROLE_UNGUARDED)),
    HANDS_OVER_EARLY(() -> new BrokenWriter(BrokenWriter.Flaw.HANDS_OVER_EARLY)),
    PLAIN_COUNTERS(() -> new BrokenCounters(BrokenCounters.Flaw.PLAIN_STORES)),
    COMMITS_IN_PASSING(() -> new BrokenCounters(BrokenCounters.Flaw.COMMITS_IN_PASSING)),
    WIDENS_UNGUARDED(() -> new BrokenCounters(BrokenCounters.Flaw.WIDENS_UNGUARDED)),
    NO_CLAIM(() -> BrokenChain.window(BrokenChain.Flaw.NO_CLAIM)),
    GOES_ROUND_AGAIN(() -> BrokenChain.window(BrokenChain.Flaw.GOES_ROUND_AGAIN)),
    STAMPS_LATE(() -> BrokenChain.window(BrokenChain.Flaw.STAMPS_LATE)),
    TRUSTS_OLD_CHAIN(() -> BrokenChain.window(BrokenChain.Flaw.TRUSTS_OLD_CHAIN)),
    EVERYONE_CLEARS(() -> BrokenChain.window(BrokenChain.Flaw.EVERYONE_CLEARS)),
    REWINDS_UNGUARDED(BrokenRewind::new),
    GROWS_UNGUARDED(() -> BrokenChain.growing(BrokenChain.Flaw.GROWS_UNGUARDED)),
    GROWS_WITH_NO_CLAIM(() -> BrokenChain.growing(BrokenChain.Flaw.NO_CLAIM)),
    GROWS_AND_GOES_ROUND(() -> BrokenChain.growing(BrokenChain.Flaw.GOES_ROUND_AGAIN));

    private static final String PROPERTY = "bloomline.subject";

    private final Supplier<Target> factory;

    Subject(Supplier<Target> factory) {
        this.factory = factory;
    }

    /** The flag that makes a JVM use this subject. */
    public String jvmFlag() {
        return "-D" + PROPERTY + "=" + name();
    }

    /** An empty filter of this JVM's subject, with the calling thread's clock at 0. */
    public static Target newTarget() {
        EventTime.set(0);
        return valueOf(System.getProperty(PROPERTY)).factory.get();
    }
}
