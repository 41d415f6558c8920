/** The file format: bytes to and from plain records. Not API: it changes without notice. */
package io.bloomline.offheap.format;
