package io.bloomline.offheap.file;

import io.bloomline.offheap.FilterFormatException;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells a dead writer from one whose lock its own application has dropped, by closing a descriptor of the file. Both
 * leave a lifted seal and no lock. The caller marks the seal and waits: a live writer renews its lock and overwrites
 * the mark. One that sleeps through the call meets the mark at its next write, and then looks at what has happened.
 */
final class RollCall {
    /** How often a writer renews its lock and looks at the seal. */
    static final long ANSWER_NANOS = 50_000_000;

    /** Ten chances to answer, which outlasts an ordinary pause for garbage collection. */
    private static final long PATIENCE_NANOS = 10 * ANSWER_NANOS;

    private static final long POLL_NANOS = ANSWER_NANOS / 10;

    private RollCall() {}

    /** Runs the work with writers shut out and returns its result, or returns false if there is a writer. */
    static boolean ifNobodyAnswers(SharedFile shared, FileWork<Boolean> work) throws IOException {
        return shared.locks.inTurn(() -> !isAnswered(shared) && shared.locks.ifNoWriters(work));
    }

    private static boolean isAnswered(SharedFile shared) throws IOException {
        try {
            FilterFile file = new FilterFile(shared, FilterKind.PLAIN);
            long mark = file.seal();
            if (!FormatDescriptor.isLifted(mark)) {
                return false;
            }
            if (shared.isWritable()) {
                mark = FormatDescriptor.newMark();
                file.write(
                        file.header().sealOffset(), FormatDescriptor.encodeSeal(mark), 0, FormatDescriptor.SEAL_BYTES);
            }
            // Counted, not timed, so that a freeze of the whole machine does not use up the writer's chances.
            for (long waited = 0; waited < PATIENCE_NANOS; waited += POLL_NANOS) {
                LockSupport.parkNanos(POLL_NANOS);
                if (shared.locks.hasWriter() || file.seal() != mark) {
                    return true;
                }
            }
            return false;
        } catch (FilterFormatException e) {
            // Nobody can have mapped what is no plain filter.
            return false;
        }
    }
}
