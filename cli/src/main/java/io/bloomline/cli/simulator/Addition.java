package io.bloomline.cli.simulator;

import org.jspecify.annotations.Nullable;

/** One step in filling a filter: a typed key or, if there is none, a number of keys poured in. */
record Addition(@Nullable String key, int poured) {}
