/** Turns a hash into positions, and reads and sets them. Not API: it changes without notice. */
package io.bloomline.offheap.kernel;
