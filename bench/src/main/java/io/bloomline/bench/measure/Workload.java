package io.bloomline.bench.measure;

import java.util.function.IntFunction;

/**
 * What JMH runs for a cell.
 *
 * @param operations the keys, or bytes, that one run of a step handles
 * @param steps makes the step of the thread with the given index
 */
record Workload(int operations, IntFunction<Step> steps) {}
