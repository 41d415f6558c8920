package io.bloomline.bench.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NamesTest {
    /** A stranger with a member's name would count as a false positive. */
    @Test
    void eachIdHasItsOwnName() {
        assertThat(LongStream.range(0, 100_000).mapToObj(Names::host).distinct().count())
                .isEqualTo(100_000);
    }
}
