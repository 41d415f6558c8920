/** The maths of size, load and rate, as pure functions. Not API: it changes without notice. */
package io.bloomline.sizing;
