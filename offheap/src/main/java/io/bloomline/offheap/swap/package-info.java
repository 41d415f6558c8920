/** Noticing that a followed file has changed. Not API: it changes without notice. */
package io.bloomline.offheap.swap;
