package io.bloomline.cli;

import io.bloomline.MembershipQuery;
import io.bloomline.cli.input.KeyCoder;
import io.bloomline.cli.input.KeyRun;
import java.io.IOException;

/** A filter that a command reads, from Bloomline or from another library. */
sealed interface OpenFilter extends AutoCloseable permits OwnFilter, ForeignFilter {
    MembershipQuery query();

    KeyCoder newCoder();

    /** Answers keys that one of this filter's coders has reduced. Several threads may call it at once. */
    void lookUp(KeyRun keys) throws IOException;

    @Override
    default void close() {
        query().close();
    }
}
