/** Runs the hazards under jcstress, and judges the results. */
package io.bloomline.stress.pass;
