/** Small helpers that every other package may use. */
package io.bloomline.support;
