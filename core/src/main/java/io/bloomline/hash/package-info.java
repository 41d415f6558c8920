/** Turns each form of key into one 64-bit hash. Not API: it changes without notice. */
package io.bloomline.hash;
