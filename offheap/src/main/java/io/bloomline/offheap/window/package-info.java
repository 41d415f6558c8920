/** A window in a mapped file: its writer, its readers, and whole copies. Not API: it changes without notice. */
package io.bloomline.offheap.window;
