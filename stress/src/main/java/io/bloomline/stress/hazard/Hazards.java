package io.bloomline.stress.hazard;

import java.util.List;

/** What a pass must run. The list is kept by hand, since jcstress is content to run nothing. */
public final class Hazards {
    public static final List<Class<?>> ALL = List.of(
            FinishedAddIsSeen.class,
            SharedWord.class,
            OneWinner.class,
            SingleAgainstBatch.class,
            SeenStaysSeen.class,
            CloseAgainstLookup.class,
            CloseAgainstAdd.class,
            UnionAgainstAdd.class,
            SecondWriter.class,
            WriterHandOver.class,
            RacersBesideRemove.class,
            CountsPastFifteen.class,
            MappedAddAgainstClose.class,
            AddAgainstRotation.class,
            AddAgainstRewind.class,
            AddAgainstGrowth.class,
            RacersAcrossRotation.class,
            RacersAcrossGrowth.class,
            LookupAgainstArrayReuse.class,
            AddsToReusedArray.class,
            AddAgainstRemove.class);

    private Hazards() {}
}
