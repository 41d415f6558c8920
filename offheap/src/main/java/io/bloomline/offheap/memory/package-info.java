/** Where bits live, and for how long. Not API: it changes without notice. */
package io.bloomline.offheap.memory;
