package io.bloomline.stress.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChainModelTest {
    private static final int RACERS = 3;
    private static final int RETIREMENTS = 2;

    @Test
    void everyInterleavingInAWindowHasOneWinner() {
        ChainModel.Findings findings = search(true, ChainModel.Variant.AS_BUILT);
        assertThat(findings.winnerCounts()).containsExactly(1);
        assertThat(findings.refreshed()).as("a refresher took part").isTrue();
    }

    @Test
    void everyInterleavingInAWindowThatDoesNotRenewHasOneWinner() {
        ChainModel.Findings findings =
                new ChainModel(RACERS, RETIREMENTS, true, false, ChainModel.Variant.AS_BUILT).search();
        assertThat(findings.winnerCounts()).containsExactly(1);
        assertThat(findings.refreshed()).as("a repeat was written").isFalse();
    }

    @Test
    void everyInterleavingInAGrowingFilterHasOneWinner() {
        assertThat(search(false, ChainModel.Variant.AS_BUILT).winnerCounts()).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_CLAIM", "FRESH_FLAGS", "LISTS_FIRST", "ANNOUNCES_LATE", "LEAVES_EARLY"})
    void droppingAnyPartOfTheProtocolAllowsTwoWinners(ChainModel.Variant variant) {
        assertThat(search(true, variant).winnerCounts()).contains(2);
    }

    @Test
    void goingRoundAgainLetsARefresherLeaveNoWinner() {
        assertThat(search(true, ChainModel.Variant.GOES_ROUND_AGAIN).winnerCounts())
                .contains(0);
    }

    private static ChainModel.Findings search(boolean forgets, ChainModel.Variant variant) {
        return new ChainModel(RACERS, RETIREMENTS, forgets, forgets, variant).search();
    }
}
