package io.bloomline.cli.simulator;

import java.util.List;
import java.util.stream.IntStream;

/** A rectangle on the screen, in CSS pixels. */
record Box(double left, double top, double right, double bottom) {
    /** Reads four edges at a time. */
    static List<Box> allIn(List<Double> edges) {
        return IntStream.iterate(0, i -> i < edges.size(), i -> i + 4)
                .mapToObj(i -> new Box(edges.get(i), edges.get(i + 1), edges.get(i + 2), edges.get(i + 3)))
                .toList();
    }

    boolean contains(Box other) {
        return left <= other.left && top <= other.top && right >= other.right && bottom >= other.bottom;
    }

    double width() {
        return right - left;
    }

    /** The distance between the two centres. */
    double distanceTo(Box other) {
        return Math.hypot(left + right - other.left - other.right, top + bottom - other.top - other.bottom) / 2;
    }
}
