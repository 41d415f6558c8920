/**
 * The filters. Start with {@link io.bloomline.offheap.BloomFilter}; the other kinds grow, forget, delete or follow a
 * file. All need the JVM flag {@code --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}, with {@code org.agrona} as
 * its target on the module path.
 */
package io.bloomline.offheap;
