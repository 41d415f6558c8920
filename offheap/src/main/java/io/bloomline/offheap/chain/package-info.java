/** The chain of generations behind growing and windowed filters. Not API: it changes without notice. */
package io.bloomline.offheap.chain;
