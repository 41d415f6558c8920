package io.bloomline.offheap;

import io.bloomline.offheap.memory.Allocator;

/** Ties the allocator to the public exception, which the packages below this one cannot name without a cycle. */
final class PrivateMemory {
    static final Allocator ALLOCATOR = new Allocator(MemoryLimitException::new);

    private PrivateMemory() {}
}
