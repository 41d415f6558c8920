/** Building a filter in pieces. Not API: it changes without notice. */
package io.bloomline.offheap.pieces;
