package io.bloomline.interop;

/**
 * How a hash gives a key's positions, each of which is then taken modulo the bits. Below, {@code x} and {@code y} are
 * the signed low and high 32 bits of the hash's first half, and to fold a negative number is to invert its bits.
 */
enum Positions {
    /** Guava's strategy 1: {@code first + i * second} without its sign bit, for {@code i} from 0. */
    MASKED_64,
    /** Guava's strategy 0 and Spark's version 1: {@code x + i * y} in 32 bits, folded, for {@code i} from 1. */
    FOLDED_32,
    /** Spark's version 2: {@code x * (2^31 - 1) + i * y} in 64 bits, folded, for {@code i} from 1. */
    FOLDED_64,
    /** Each is the one before times a constant. The product wraps at 64 bits, and is then taken modulo a prime. */
    DCSO
}
