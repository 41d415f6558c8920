package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import picocli.CommandLine.Option;

/** The options that, with a number of keys, fix a plain filter's size. */
final class SizingOptions {
    @Option(
            names = {"-p", "--rate"},
            paramLabel = "RATE",
            converter = Typed.Rate.class,
            description = "The false positive rate, such as 0.001 or 0.1%%. Default: 1%%.")
    private double rate = 0.01;

    @Option(
            names = "--keys",
            paramLabel = "text|long",
            converter = Typed.Keys.class,
            description = "Whether keys are text or 64-bit integers. Default: text.")
    private KeyType keyType = KeyType.BYTES;

    @Option(names = "--fast", description = "Spend more memory on faster adds and lookups.")
    private boolean fast;

    FilterSpec specFor(long keys) {
        FilterSpec spec = keyType == KeyType.LONG ? FilterSpec.ofLongs(keys, rate) : FilterSpec.ofBytes(keys, rate);
        return fast ? spec.fast() : spec;
    }
}
