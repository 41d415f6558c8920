/** Filters that are broken on purpose, to show that each hazard can fail. */
package io.bloomline.stress.twin;
