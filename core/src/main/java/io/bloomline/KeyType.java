package io.bloomline;

/** What a filter's keys are. A call with the other type throws, since its answer would mean nothing. */
public enum KeyType {
    /** 64-bit integers. */
    LONG,
    /** Byte strings: text as UTF-8, arrays, buffers, and pairs of longs as 16 big-endian bytes. */
    BYTES
}
