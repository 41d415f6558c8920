package io.bloomline.interop;

/**
 * What the header of another library's file says. No such header records how the keys were encoded.
 *
 * @param bits the length of the bit array
 * @param hashes the bits that a key sets
 */
public record ForeignDescription(ForeignFormat format, long bits, int hashes) {}
