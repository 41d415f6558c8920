/**
 * The page behind {@code bloomline simulate}. The page only draws: every bit, answer and rate comes from a real filter
 * in this process.
 */
package io.bloomline.cli.simulator;
