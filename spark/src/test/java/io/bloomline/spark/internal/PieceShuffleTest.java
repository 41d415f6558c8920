package io.bloomline.spark.internal;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.FilterSpec;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.junit.jupiter.api.Test;
import scala.Option;

class PieceShuffleTest {
    @Test
    void theDriverLetsGoOfPiecesWhileTheExecutionStillRuns() {
        JavaRDD<long[]> hashes =
                JavaSparkContext.fromSparkContext(SPARK.sparkContext()).parallelize(List.of(new long[] {1}), 1);
        List<WeakReference<byte[]>> pieces = new ArrayList<>();

        long held = SQLExecution.withNewExecutionId(range(1, 1).queryExecution(), Option.empty(), () -> {
            try (PieceShuffle shuffle = new PieceShuffle(hashes, FilterSpec.ofLongs(5_000_000, 0.01), count -> {})) {
                shuffle.forEachRemaining(piece -> pieces.add(new WeakReference<>(piece)));
                System.gc();
                return pieces.stream().filter(piece -> !piece.refersTo(null)).count();
            }
        });

        assertThat(pieces).hasSizeGreaterThan(4);
        assertThat(held).isZero();
    }
}
