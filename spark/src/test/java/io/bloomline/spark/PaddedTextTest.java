package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark joins {@code CHAR(5)} to {@code CHAR(10)} by padding the shorter, so equal values have different bytes. */
class PaddedTextTest {
    private static final FilterSpec SPEC = FilterSpec.ofBytes(10, 1e-6);

    @TempDir
    static Path directory;

    @BeforeAll
    static void createTable() {
        SPARK.sql("create table codes (short char(5), long char(10), plain varchar(10)) using csv location '"
                + directory.resolve("codes") + "'");
        SPARK.sql("insert into codes values ('ab', 'ab', 'ab'), ('cde', 'cde', 'cde')");
    }

    @AfterAll
    static void dropTable() {
        SPARK.sql("drop table codes");
    }

    @Test
    void charColumnsAreRefusedWithARemedyThatKeepsTheJoin() throws IOException {
        Dataset<Row> codes = SPARK.table("codes");
        String path = directory.resolve("codes.bloom").toString();
        assertThat(codes.filter("short = long").count()).isEqualTo(2);

        for (List<Column> key : List.of(
                List.of(col("short")), List.of(col("plain"), col("short").as("renamed")))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> SparkFilters.write(codes, key, SPEC, path))
                    .withMessageContainingAll("CHAR(5)", "rtrim");
        }
        SparkFilters.write(codes, expr("rtrim(short)"), SPEC, path);
        Column padded = SparkFilters.mightContain(SPARK, path, col("long"));
        assertThatThrownBy(() -> codes.filter(padded))
                .isInstanceOf(AnalysisException.class)
                .hasMessageContainingAll("CHAR(10)", "rtrim");

        for (String key : new String[] {"rtrim(long)", "plain", "cast(long as string)"}) {
            assertThat(codes.filter(SparkFilters.mightContain(SPARK, path, expr(key)))
                            .count())
                    .isEqualTo(2);
        }
    }
}
