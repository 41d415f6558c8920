package io.bloomline.bench.library;

import static io.bloomline.bench.library.Subject.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomline.bench.keys.Form;
import io.bloomline.bench.keys.Ids;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TilingTest {
    private static final int MEMBERS = 250_000;
    private static final int STRANGERS = 400_000;

    /**
     * The keys are fixed, and 15% is over six standard deviations of the count (a significance below 1e-9). The Guava
     * pair has one full filter at 0.5%, and one so empty that it adds next to nothing.
     */
    @ParameterizedTest
    @CsvSource({
        "GUAVA, 0.01",
        "SPARK, 0.01",
        "DATASKETCHES, 0.01",
        "PARQUET, 0.01",
        "HIVE, 0.01",
        "COMMONS, 0.01",
        "GUAVA_PAIR, 0.005"
    })
    void aTiledFilterHoldsItsMembersAtThePlannedRate(Library library, double rate) throws IOException {
        assumeTrue(library != Library.DATASKETCHES || Runtime.version().feature() == 17);
        Subject subject = Subject.loaded(library, Sizing.of(Form.LONG, 2_500_000, 0.01), 1, MEMBERS);

        assertThat(subject.isTiled()).isTrue();
        assertThat(count(subject, Ids.MEMBER, MEMBERS)).isEqualTo(MEMBERS);
        assertThat((double) count(subject, Ids.STRANGER, STRANGERS) / STRANGERS).isBetween(0.85 * rate, 1.15 * rate);
    }

    private static int count(Subject subject, Ids ids, int keys) {
        Calls<Object, Object> calls = subject.calls();
        int found = 0;
        for (int first = 0; first < keys; first += CHUNK) {
            found += subject.count(calls, calls.keys().make(ids.fill(first, new long[CHUNK])));
        }
        return found;
    }
}
