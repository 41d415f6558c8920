/** Files that processes share: locks, the seal, mapping and atomic replacement. Not API: it changes without notice. */
package io.bloomline.offheap.sharing;
