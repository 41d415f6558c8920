/** A long mixed workload that watches for wrong answers and growing memory. */
package io.bloomline.stress.soak;
