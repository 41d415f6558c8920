package io.bloomline.cli.input;

import java.io.IOException;

/** What a command does with each block. */
public interface BlockTask {
    /** Runs on several threads at once, in any order. */
    default void prepare(Block block) throws IOException {}

    /** Runs after {@link #prepare}, on one thread at a time, in the input's order. Returns false to stop reading. */
    default boolean finish(Block block) throws IOException {
        return true;
    }
}
