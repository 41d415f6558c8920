package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFunctionTest {
    private String path;

    @BeforeEach
    void writeTenKeys(@TempDir Path directory) {
        path = directory.resolve("keys.bloom").toString();
        write(range(10, 1));
    }

    private void write(Dataset<?> data) {
        data.write()
                .format("bloomline")
                .option("columns", String.join(",", data.columns()))
                .option("falsePositiveRate", 1e-9)
                .mode("overwrite")
                .save(path);
    }

    private Dataset<Row> sql(String query) {
        return SPARK.sql(query, Map.of("path", path));
    }

    @Test
    void filtersAndGroups() {
        assertThat(sql("select * from range(100) where bloomline_might_contain(:path, id)")
                        .count())
                .isEqualTo(10);
        assertThat(sql("select bloomline_might_contain(:path, id), count(*) from range(100)"
                                + " group by bloomline_might_contain(:path, id)")
                        .collectAsList())
                .containsExactlyInAnyOrder(RowFactory.create(true, 10L), RowFactory.create(false, 90L));
    }

    @Test
    void takesSeveralColumns() {
        write(range(10, 1).selectExpr("id", "'a' as letter"));

        assertThat(sql("select * from range(100) where bloomline_might_contain(:path, id, if(id < 4, 'a', 'b'))")
                        .count())
                .isEqualTo(4);
    }

    @Test
    void aViewSeesARebuiltFile() {
        SPARK.sql("create or replace temporary view members as select * from range(100)"
                + " where bloomline_might_contain('" + path + "', id)");
        assertThat(SPARK.table("members").count()).isEqualTo(10);

        write(range(20, 1));

        assertThat(SPARK.table("members").count()).isEqualTo(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {":path", "id, :path", "string(id), id", "null, id"})
    void thePathMustBeAConstantAndComeFirst(String arguments) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sql("select bloomline_might_contain(" + arguments + ") from range(1)"))
                .withMessageContaining("takes the filter's path as a constant string");
    }

    @Test
    void aWrongKeyOrAMissingFileFailsAnalysis() {
        assertThatThrownBy(() -> sql("select bloomline_might_contain(:path, 'text')"))
                .isInstanceOf(AnalysisException.class)
                .hasMessageContaining("is STRING, but a filter of long keys");
        assertThatThrownBy(() -> sql("select bloomline_might_contain(:path || '.gone', 1)"))
                .hasMessageContaining("keys.bloom.gone does not exist");
    }
}
