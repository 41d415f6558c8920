package io.bloomline.stress.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The stores of {@code WindowWriter} against the loads of {@code WindowReader}, in every interleaving. A key starts in
 * the old generation. The writer opens a new head, renews the key there, and drops and clears the old one, so the key is
 * live throughout. A reader that runs on after the writer's last step so far stands for a successor after a kill.
 */
class MappedWindowModelTest {
    private enum Store {
        BEGIN_TABLE_OF_BOTH,
        END_TABLE_OF_BOTH,
        ANNOUNCE_BOTH,
        RENEW_KEY,
        BEGIN_TABLE_OF_NEW,
        END_TABLE_OF_NEW,
        ANNOUNCE_NEW,
        CLEAR_OLD
    }

    private static final List<Store> AS_BUILT = List.of(Store.values());

    @Test
    void noReaderAndNoSuccessorMissesTheKey() {
        assertThat(new Search(AS_BUILT, true, true).findsMiss()).isFalse();
    }

    @Test
    void aReaderMustReadTheVersionAgainAndTheFileNeedsTwoTables() {
        assertThat(new Search(AS_BUILT, false, true).findsMiss()).isTrue();
        assertThat(new Search(AS_BUILT, true, false).findsMiss()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"CLEAR_OLD,BEGIN_TABLE_OF_BOTH", "RENEW_KEY,ANNOUNCE_NEW"})
    void theWritersOrderMatters(Store first, Store second) {
        List<Store> script = new ArrayList<>(AS_BUILT);
        Collections.swap(script, script.indexOf(first), script.indexOf(second));
        assertThat(new Search(script, true, true).findsMiss()).isTrue();
    }

    private record Search(List<Store> script, boolean rechecks, boolean twoTables) {
        /** Tries every number of stores before each of a lookup's five loads. A lookup that starts again is a later one. */
        boolean findsMiss() {
            return findsMiss(new int[5], 0, 0);
        }

        private boolean findsMiss(int[] moments, int load, int earliest) {
            if (load == moments.length) {
                return misses(moments[0], moments[1], moments[2], moments[3], moments[4]);
            }
            for (moments[load] = earliest; moments[load] <= script.size(); moments[load]++) {
                if (findsMiss(moments, load + 1, moments[load])) {
                    return true;
                }
            }
            return false;
        }

        private boolean misses(int versionRead, int tableRead, int newRead, int oldRead, int versionReread) {
            boolean torn = done(Store.BEGIN_TABLE_OF_BOTH, tableRead) != done(Store.END_TABLE_OF_BOTH, tableRead)
                    || done(Store.BEGIN_TABLE_OF_NEW, tableRead) != done(Store.END_TABLE_OF_NEW, tableRead);
            boolean inNew = done(Store.END_TABLE_OF_BOTH, tableRead) && done(Store.RENEW_KEY, newRead);
            boolean inOld = !done(Store.END_TABLE_OF_NEW, tableRead) && !done(Store.CLEAR_OLD, oldRead);
            boolean found = (twoTables || !torn) && (inNew || inOld);
            return !found && (!rechecks || version(versionRead) == version(versionReread));
        }

        private int version(int moment) {
            return (done(Store.ANNOUNCE_BOTH, moment) ? 1 : 0) + (done(Store.ANNOUNCE_NEW, moment) ? 1 : 0);
        }

        private boolean done(Store store, int moment) {
            return script.indexOf(store) < moment;
        }
    }
}
