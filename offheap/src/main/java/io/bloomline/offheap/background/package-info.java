/** The threads that all filters share. Not API: it changes without notice. */
package io.bloomline.offheap.background;
