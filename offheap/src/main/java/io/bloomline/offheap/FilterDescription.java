package io.bloomline.offheap;

import io.bloomline.FilterKind;
import io.bloomline.FilterSpec;
import java.time.Duration;

/**
 * What a saved filter's header and seal say about it. The body has not been verified.
 *
 * @param sealed false while a writer has the file mapped, or if one died
 * @param checksum the body's CRC32C as the seal records it, or 0 if unsealed. It changes when the keys do
 * @param fileBytes the length of the saved filter
 * @param window how long a windowed filter keeps a key, and zero for the other kinds
 * @param maxBytes the memory ceiling of a growing or windowed filter, and {@code Long.MAX_VALUE} if there is none
 */
public record FilterDescription(
        FilterKind kind,
        FilterSpec spec,
        boolean sealed,
        int checksum,
        long fileBytes,
        Duration window,
        long maxBytes) {}
